local cart = Cart:new()
cart:observe("lines", function(_, old, new)
  print(("the cart went from %d to %d lines, ending with %s"):format(#old, #new, new[#new].item))
end)
cart:add { item = "milk", price = 0.1, quantity = 3 }
print(cart:check_out("card"))

local function refusal(...)
  local _, problem = pcall(...)
  print("refused: " .. tostring(problem):match("[^\n]*"))
end
refusal(function() cart:add { item = "eggs", price = 2, quantity = 300 } end)
refusal(function() cart:set_lines {} end)

local MemberCart = Cart:subclass("MemberCart")
MemberCart:override("total", function(self, super)
  return super(self) - 5
end)

Cart:override("discounted", function(self, faulty, percent)
  return self:total() - faulty(self, percent)
end)

Cart:override("check_out", function(self, original, payment)
  assert(payment ~= "cash", "cash is not taken")
  return original(self, payment)
end)
