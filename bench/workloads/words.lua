-- Makes words, counts them in a table, sorts and rewrites them: many short calls in the interpreter.
local seen, words, state = {}, {}, 7
for _ = 1, 80000 do
  state = (state * 48271) % 2147483647
  local word = string.format("w%x", state % 50021)
  if not seen[word] then words[#words + 1] = word end
  seen[word] = (seen[word] or 0) + 1
end
table.sort(words, function(a, b) return seen[a] < seen[b] or (seen[a] == seen[b] and a < b) end)
print(#table.concat(words, " "):gsub("%d", "_"))
