function love.conf(settings)
    settings.window.title = "levelpack in LÖVE"
    settings.window.width, settings.window.height = 960, 540
    settings.modules.audio = false
end
