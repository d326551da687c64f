-- Builds trees and lets them go: little but allocation and collection.
local function build(depth)
  if depth == 0 then return { name = "leaf" .. depth } end
  return { build(depth - 1), build(depth - 1) }
end
local count = 0
for _ = 1, 150 do
  count = count + #build(13)
end
print(count)
