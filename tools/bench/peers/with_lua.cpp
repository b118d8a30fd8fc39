#include "peers/peers.hpp"

#if HAS_LUA
#include <lua.hpp>
#include <stdexcept>

namespace bench {
namespace {

// One event table serves every hit, and another every reflection, so that they make no garbage.
constexpr const char* script = R"lua(
local count, health, shield, reduction, attacker = ...
local units, dispatch = {}, nil

local function absorb(self, event)
  local value = self.value
  if value > 0 and event.amount > 0 and not event.piercing then
    local taken = value < event.amount and value or event.amount
    self.value = value - taken >= 1e-9 and value - taken or 0
    event.absorbed = event.absorbed + taken
    if event.amount - taken >= 1e-9 then event.amount = event.amount - taken else event.amount = 0 return true end
  end
end
local function reduce(self, event)
  if not event.piercing then
    local left = event.amount - self.reduction
    event.amount = left >= 1e-9 and left or 0
  end
end
local function wound(self, event)
  local left, amount = self.health, event.amount
  local taken = left < amount and left or amount
  if taken > 0 then
    self.health = left - taken >= 1e-9 and left - taken or 0
    event.dealt = event.dealt + taken
  end
end
local back = {amount = 0, source = false, piercing = false, reflected = true, absorbed = 0, dealt = 0}
local function reflect(self, event, unit)
  local source = event.source
  if source and source ~= unit and not event.reflected and event.dealt > 0 then
    back.amount, back.source, back.absorbed, back.dealt = event.dealt * self.fraction, unit, 0, 0
    dispatch(source, back)
  end
end

function dispatch(unit, event)
  for index = 1, #unit do
    local component = unit[index]
    if component.onDamaged(component, event, unit) then return end
  end
end

for index = 1, count do
  units[index] = {{onDamaged = absorb, value = shield}, {onDamaged = reduce, reduction = reduction},
                  {onDamaged = wound, health = health}, {onDamaged = reflect, fraction = 0.2}}
end
local event = {amount = 0, source = units[attacker], piercing = false, reflected = false, absorbed = 0, dealt = 0}
local function hit(index, amount)
  event.amount, event.absorbed, event.dealt = amount, 0, 0
  dispatch(units[index], event)
  return event.dealt
end
local function wounds()
  local sum = 0
  for _, unit in ipairs(units) do sum = sum + (health - unit[3].health) end
  return sum
end
local function refillShields()
  for _, unit in ipairs(units) do unit[1].value = shield end
end
return hit, wounds, refillShields
)lua";

class Hits final : public Contender {
 public:
  explicit Hits(Job job) : volleys_(job, job.volleys()) {
    lua_State* lua = state_.get();
    luaL_openlibs(lua);
    if (luaL_loadstring(lua, script) != LUA_OK) throw std::runtime_error(lua_tostring(lua, -1));
    lua_pushinteger(lua, job.entities);
    for (const double number : {startLife.health, startShield.value, startArmor.reduction}) lua_pushnumber(lua, number);
    lua_pushinteger(lua, Job::attacker + 1);
    lua_call(lua, 5, 3);
  }

  void prepare() override {
    lua_pushvalue(state_.get(), 3);
    lua_call(state_.get(), 0, 0);
  }
  void run() override {
    lua_State* lua = state_.get();
    dealt_ = 0;
    for (const std::uint32_t target : volleys_.next()) {
      lua_pushvalue(lua, 1);
      lua_pushinteger(lua, target + 1);
      lua_pushnumber(lua, hitAmount);
      dealt_ += called(2);
    }
  }
  double checksum() override {
    lua_pushvalue(state_.get(), 2);
    return dealt_ + called(0);
  }

 private:
  double called(int arguments) {
    lua_call(state_.get(), arguments, 1);
    const double result = lua_tonumber(state_.get(), -1);
    lua_pop(state_.get(), 1);
    return result;
  }

  std::unique_ptr<lua_State, decltype(&lua_close)> state_{luaL_newstate(), lua_close};
  Volleys<std::uint32_t> volleys_;
  double dealt_ = 0;
};

}  // namespace

Factory withLua(Job job) { return make<Hits>(job); }

}  // namespace bench
#else
bench::Factory bench::withLua(Job /*job*/) { return {}; }
#endif
