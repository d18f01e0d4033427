-- A small platformer on the example world. The pack supplies all of its art and geometry.

local levelpack = require("levelpack")
local levelpack_love = require("levelpack_love")

local VIEW_WIDTH, VIEW_HEIGHT = 320, 180
local SPEED, GRAVITY, JUMP = 110, 800, 310
local DIRT = 1

local pack, painter, poll, stage, entities
local player = { fall = 0, facing = 1 }
local camera, taken, coins, caption = {}, {}, 0, ""

-- The world is small, so every room of the ground floor stays open. Edits outlive a reload.
local function use(new_pack)
    local saved, rooms = {}, {}
    for _, room in ipairs(stage and stage.levels or {}) do
        saved[room.id] = room:save_edits()
    end
    for _, summary in ipairs(new_pack:levels()) do
        if summary.depth == 0 then
            local room = new_pack:level_by_id(summary.id)
            if saved[room.id] then
                room:load_edits(saved[room.id])
            end
            rooms[#rooms + 1] = room
        end
    end
    pack, painter, stage = new_pack, levelpack_love.painter(new_pack), levelpack.stage(rooms)
    entities, player.start = stage:entities(), stage:entities("Player")[1]
end

local function restart()
    player.mover, player.fall = levelpack.mover(player.start.x - 5, player.start.y - 14, 10, 14), 0
    camera.x, camera.y = player.start.x, player.start.y
end

local function middle()
    local body = player.mover.body
    return body.x + body.width / 2, body.y + body.height / 2
end

local function is_in(area)
    local x, y = middle()
    for _, shape in ipairs(stage:touching(x, y, 0, 0, { "area" })) do
        if shape.name == area then
            return true
        end
    end
    return false
end

local function overlap(a, b)
    return a.x < b.x + b.width and b.x < a.x + a.width and a.y < b.y + b.height and b.y < a.y + a.height
end

-- Sets the cell in front of the player. The editor's rules redraw the ground around it.
local function build(value)
    local x, y = middle()
    x = x + player.facing * (value == 0 and 12 or 22)
    local room = stage:level_at(x, y)
    if room then
        room:set_value("Collisions", math.floor((x - room.x) / 16), math.floor((y - room.y) / 16), value)
    end
end

function love.load()
    use(levelpack.open("world.lpk"))
    poll = levelpack.watch(love.filesystem.getSource() .. "/world.lpk")
    restart()
end

function love.keypressed(key)
    if key == "space" and (player.mover.is_on_floor or is_in("water")) then
        player.fall = -JUMP
    elseif key == "down" then
        player.mover.wants_to_drop = true
    elseif key == "x" or key == "c" then
        build(key == "x" and 0 or DIRT)
    elseif key == "escape" then
        love.event.quit()
    end
end

function love.update(seconds)
    seconds = math.min(seconds, 1 / 30)
    local is_whole, newer = pcall(poll, pack)
    if not is_whole then
        print(newer)
    elseif newer then
        use(newer)
    end

    local walk = (love.keyboard.isDown("right") and 1 or 0) - (love.keyboard.isDown("left") and 1 or 0)
    player.facing = walk ~= 0 and walk or player.facing
    player.fall = math.min(player.fall + GRAVITY * seconds, is_in("water") and 40 or 400)
    local met = player.mover:step(stage, walk * SPEED * seconds, player.fall * seconds)
    if met.floor or met.ceiling then
        player.fall = 0
    end

    local x, y = middle()
    local room = stage:level_at(x, y)
    if room then
        caption = room.fields.title
        x = math.max(room.x + VIEW_WIDTH / 2, math.min(x, room.x + room.width - VIEW_WIDTH / 2))
        y = math.max(room.y + VIEW_HEIGHT / 2, math.min(y, room.y + room.height - VIEW_HEIGHT / 2))
    end
    camera.x, camera.y = camera.x + (x - camera.x) * seconds * 10, camera.y + (y - camera.y) * seconds * 10

    for _, entity in ipairs(entities) do
        if not taken[entity.id] and overlap(entity.rect, player.mover.body) then
            if entity.name == "Coin" then
                taken[entity.id], coins = true, coins + entity.fields.value
            elseif entity.name == "Sign" then
                caption = entity.fields.text:gsub("\n", " ")
            end
        end
    end
    if is_in("spikes") or player.mover.body.y > 2000 then
        restart()
    end
end

function love.draw()
    local zoom = love.graphics.getWidth() / VIEW_WIDTH
    love.graphics.push()
    love.graphics.translate(math.floor((VIEW_WIDTH / 2 - camera.x) * zoom), math.floor((VIEW_HEIGHT / 2 - camera.y) * zoom))
    love.graphics.scale(zoom)
    painter:look(camera.x, camera.y, VIEW_WIDTH + 2, VIEW_HEIGHT + 2, love.timer.getTime())
    painter:stage(stage, { entities = false })
    for _, entity in ipairs(entities) do
        if entity.name ~= "Player" and not taken[entity.id] then
            painter:entity(stage, entity)
        end
    end
    local body = player.mover.body
    painter:entity(stage, player.start, body.x + body.width / 2 - player.start.x, body.y + body.height - player.start.y)
    love.graphics.pop()
    love.graphics.setColor(0, 0, 0, 0.6)
    love.graphics.rectangle("fill", 0, 0, love.graphics.getWidth(), 36)
    love.graphics.setColor(1, 1, 1)
    love.graphics.print(("%d coins   %s"):format(coins, caption), 8, 8, 0, 1.5)
end
