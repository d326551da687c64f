-- Something for lua_labels.c to run: prices take three times as long as taxes.

local function spin(rounds)
  local sum = 0
  for i = 1, rounds do
    sum = sum + i % 7
  end
  return sum
end

local function price(order)
  order.price = spin(300000)
end

local function tax(order)
  order.tax = spin(100000)
end

local function invoice(order)
  order.text = string.rep("-", 100000) .. order.price
end

local function check(order)
  if order.number % 10 == 0 then
    error("refused")
  end
end

local refused = 0
for number = 1, 400 do
  local order = { number = number }
  if not pcall(check, order) then
    refused = refused + 1
  end
  price(order)
  tax(order)
  invoice(order)
end
print(refused .. " orders refused")
