import css from "@eslint/css";
import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/", "libmcount-*/"] },
  {
    files: ["**/*.js"],
    rules: {
      ...js.configs.recommended.rules,
      eqeqeq: "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    files: ["tool/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      // Names and payloads must stay text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML", "write"].map((property) => ({
          property,
        })),
      ],
      // bundle.awk copies each export's value once, under its own name.
      "no-restricted-syntax": [
        "error",
        "ExportDefaultDeclaration",
        "ExportNamedDeclaration[declaration=null]",
        "ExportNamedDeclaration > VariableDeclaration[kind='let']",
        "ImportNamespaceSpecifier",
      ],
    },
  },
  {
    files: ["tests/**/*.js", "bench/**/*.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
  {
    files: ["tool/**/*.css"],
    language: "css/css",
    plugins: { css },
    rules: {
      ...css.configs.recommended.rules,
      "css/no-invalid-properties": ["error", { allowUnknownVariables: true }],
      "css/no-important": "off",
      "css/use-baseline": "off",
    },
  },
];
