-- Keeps some records, indexes many more and lets those go, then makes garbage: a heap with one peak.
local function records(count)
  local list = {}
  for i = 1, count do list[i] = { id = i, name = "record " .. i } end
  return list
end
local kept = records(100000)
local index = {}
for _, record in ipairs(records(500000)) do index[record.name] = record end
index = nil
collectgarbage()
for _ = 1, 20 do records(10000) end
print(#kept)
