// A sortable table that draws a page of rows at a time. Its rows are one tab stop; arrows move in it.

import { element, onClick, onKeys } from "./dom.js";
import { clipped, formatCount } from "./format.js";
import { state, update, subscribe } from "./state.js";

const collator = new Intl.Collator("en", { numeric: true });

function compare(a, b) {
  return typeof a === "string" ? collator.compare(a, b) : a - b;
}

/**
 * A column is { title, otherTitles, note, class, value(row), cell(row), rising }. The address knows it by its
 * title, or by one that it has in another view; the note follows the title. `value` sorts, and `cell`
 * gives a node or a string. Its first sort is descending unless `rising` is set. A click on a row's
 * button calls choose(row).
 */
export class Table {
  #host;
  #options;
  #columns = [];
  #given = [];
  #rows = [];
  #emptyText = "";
  #sort = null;
  #body = element("tbody");

  /** `options` is { label, sortBy: a column's title, page: rows at a time, choose, isCurrent }. */
  constructor(host, options) {
    this.#host = host;
    this.#options = options;
    onClick(this.#body, (event) => {
      const button = event.target.closest("button");
      if (button) options.choose(this.#rows[button.closest("tr").sectionRowIndex]);
    });
    this.#body.addEventListener("focusin", (event) => {
      if (event.target.matches("button")) this.#setTabStop(event.target);
    });
    subscribe(["sorts"], () => {
      const sort = state.sorts.findLast(({ table }) => table === options.label);
      if (sort?.column === this.#sort?.column && sort?.rising === this.#sort?.rising) return;
      this.#sort = sort;
      this.#draw();
    });
    const moveBy = (step) => (event) =>
      this.#focusRow(event.target.closest("tr").sectionRowIndex + step);
    onKeys(this.#body, {
      ArrowDown: moveBy(1),
      ArrowUp: moveBy(-1),
      PageDown: moveBy(10),
      PageUp: moveBy(-10),
      Home: () => this.#focusRow(0),
      End: () => this.#focusRow(this.#body.rows.length - 1),
    });
  }

  show(columns, rows, emptyText) {
    this.#columns = columns.filter(Boolean);
    this.#given = rows;
    this.#emptyText = emptyText;
    this.#draw();
  }

  markCurrent() {
    for (const [index, row] of [...this.#body.rows].entries()) {
      if (this.#options.isCurrent?.(this.#rows[index])) row.setAttribute("aria-current", "true");
      else row.removeAttribute("aria-current");
    }
  }

  /** The sort order that the reader chose, or the default if that column is not shown. */
  #order() {
    const titled = (title) =>
      this.#columns.find((column) => column.title === title) ??
      this.#columns.find((column) => column.otherTitles?.includes(title));
    const chosen = titled(this.#sort?.column);
    if (chosen) return { column: chosen, rising: this.#sort.rising, isChosen: true };
    const column = titled(this.#options.sortBy) ?? this.#columns.at(-1);
    return { column, rising: Boolean(column.rising) };
  }

  #missingColumn(order) {
    if (!this.#sort || order.isChosen) return "";
    return `This table has no column “${clipped(this.#sort.column, 100)}”, so it is sorted by ${order.column.title}.`;
  }

  #heading(column, order) {
    const sorted = column === order.column;
    const button = element("button", { type: "button" }, column.title, column.note ?? "");
    onClick(button, () => {
      const table = this.#options.label;
      const rising = sorted ? !order.rising : Boolean(column.rising);
      const others = state.sorts.filter((sort) => sort.table !== table);
      update({ sorts: [...others, { table, column: column.title, rising }] });
      this.#host.querySelector("[aria-sort] button").focus();
    });
    const direction = order.rising ? "ascending" : "descending";
    return element(
      "th",
      { scope: "col", class: column.class, "aria-sort": sorted && direction },
      button,
    );
  }

  #draw() {
    if (this.#given.length === 0) {
      this.#host.replaceChildren(element("p", { class: "foot" }, this.#emptyText));
      this.#body.replaceChildren();
      return;
    }
    const order = this.#order();
    const { value } = order.column;
    const sign = order.rising ? 1 : -1;
    this.#rows = [...this.#given].sort((a, b) => sign * compare(value(a), value(b)));
    const headings = this.#columns.map((column) => this.#heading(column, order));
    const head = element("thead", {}, element("tr", {}, ...headings));
    const more = element("button", { type: "button", class: "action" });
    onClick(more, () => this.#focusRow(this.#body.rows.length));
    this.#body.replaceChildren();
    this.#host.replaceChildren(
      element("p", { class: "foot" }, this.#missingColumn(order)),
      element("table", { "aria-label": this.#options.label }, head, this.#body),
      element("p", { class: "foot" }, more),
    );
    this.#host.scrollTop = 0;
    this.#addRows(this.#options.page);
    this.#setTabStop(this.#body.querySelector("button"));
  }

  #addRows(count) {
    const shown = this.#body.rows.length;
    for (const row of this.#rows.slice(shown, shown + count)) {
      const cells = this.#columns.map((column) =>
        element("td", { class: column.class }, column.cell(row)),
      );
      this.#body.append(element("tr", {}, ...cells));
    }
    const left = this.#rows.length - this.#body.rows.length;
    const foot = this.#host.lastChild;
    foot.hidden = left === 0;
    foot.firstChild.textContent = `Show more (${formatCount(left)} left)`;
    this.markCurrent();
  }

  #setTabStop(button) {
    this.#body.querySelector("[tabindex='0']")?.setAttribute("tabindex", -1);
    button.setAttribute("tabindex", 0);
  }

  #focusRow(index) {
    if (index >= this.#body.rows.length) this.#addRows(Math.max(this.#options.page, 100));
    const { rows } = this.#body;
    rows[Math.max(0, Math.min(index, rows.length - 1))].querySelector("button").focus();
  }
}

/** Each row of a Table must have exactly one such button. */
export function rowButton(attributes, ...children) {
  return element("button", { type: "button", tabindex: -1, ...attributes }, ...children);
}
