-- The first fight in LÖVE, a round in each frame: love . PATH/TO/rondel.h PATH/TO/librondel_c.so
local ffi = require('ffi')
local rondel, world, knight, orc, attack, target

local function declare(header)
  local text = assert(io.open(header)):read('*a')
  ffi.cdef((text:gsub('#ifdef __cplusplus.-#endif', ''):gsub('\n#[^\n]*', ''):gsub('RONDEL_C_API', '')))
end

local function must(succeeded)
  if not succeeded then error(ffi.string(rondel.rondelError()), 2) end
end

-- Calls a function whose last argument is its result, and gives that.
local function get(kind, call, ...)
  local result, arguments, count = ffi.new(kind .. '[1]'), {...}, select('#', ...) + 1
  arguments[count] = result
  must(call(unpack(arguments, 1, count)))
  return ffi.new(kind, result[0])
end

-- An error must not pass through C, so it goes back as the callback's message.
local function guarded(body)
  local message
  return function(first)
    local succeeded, problem = pcall(body, first)
    message = not succeeded and tostring(problem) or nil
    return message
  end
end

local function listen(entity, keyword, options, hear)
  local callback = guarded(function(event) hear(event[0]) end)
  return get('RondelListener', rondel.rondelListenByPointer, world, entity, keyword, callback, nil,
             ffi.new('RondelListenerOptions', options))
end

local function preview(body)
  local callback = ffi.cast('const char* (*)(uint64_t, void*)', guarded(body))
  local succeeded = rondel.rondelPreview(world, ffi.cast('void*', callback), nil)
  callback:free()
  must(succeeded)
end

local function strike(attacker, victim)
  local at = ffi.new('RondelArgument', {target, {kind = rondel.RONDEL_ENTITY, as = {entity = victim}}})
  must(rondel.rondelDispatch(world, attacker, attack, at, 1, nil))
end

function love.load(arguments)
  declare(arguments[1])
  rondel = ffi.load(arguments[2])
  local library = get('RondelLibrary', rondel.rondelLoadLibrary, ffi.new('const char*[1]', {'units.json'}), 1, nil)
  local function find(kind, name) return get('Rondel' .. kind, rondel['rondelFind' .. kind], library, name) end
  attack, target = find('Keyword', 'attack'), find('Parameter', 'attack.target')
  local damaged, dealt, health = find('Keyword', 'damaged'), find('Parameter', 'damaged.dealt'), find('Field', 'Life.health')

  world = get('RondelWorld', rondel.rondelCreateWorld, library, ffi.new('RondelWorldOptions', {seed = 7}))
  knight = get('RondelEntity', rondel.rondelSpawn, world, find('Prefab', 'knight'), nil)
  orc = get('RondelEntity', rondel.rondelSpawn, world, find('Prefab', 'orc'), nil)
  must(rondel.rondelApply(world, knight, find('Prefab', 'poison'), orc, nil))
  local function healthOf(entity) return get('RondelValue', rondel.rondelRead, world, entity, health).as.number end

  -- A listener may change an event, or stop it. This one calls a truce, for one blow.
  local truce = listen(knight, damaged, {priority = 1000}, function(hit) must(rondel.rondelStopEvent(hit)) end)
  strike(orc, knight)
  assert(healthOf(knight) == 100)
  must(rondel.rondelUnlisten(world, truce))
  preview(function()
    strike(orc, knight)
    print(('A blow would leave the knight %g'):format(healthOf(knight)))
  end)

  local everyone = get('RondelEntity', rondel.rondelWorldEntity, world)
  listen(everyone, damaged, {priority = -1, of = rondel.RONDEL_OF_ANY}, function(hit)
    local name = ffi.string(get('const char*', rondel.rondelPrefabName, world, hit.subject))
    print(('%s loses %g'):format(name, get('RondelValue', rondel.rondelEventRead, hit, dealt).as.number))
  end)
end

function love.update()
  strike(orc, knight)
  strike(knight, orc)
  must(rondel.rondelAdvance(world, 1))
  if rondel.rondelIsAlive(world, orc) then return end
  print(bit.tohex(get('uint64_t', rondel.rondelHash, world), 16))
  love.event.quit()
end

-- LÖVE's own handler needs a window.
function love.errorhandler(message)
  io.stderr:write(debug.traceback(message), '\n')
  os.exit(1)
end
