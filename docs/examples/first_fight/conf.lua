-- With no window and no sound, so that it runs anywhere.
function love.conf(game)
  for _, module in ipairs({'window', 'graphics', 'audio', 'sound', 'joystick'}) do game.modules[module] = false end
end
