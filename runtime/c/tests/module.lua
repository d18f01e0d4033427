-- Tests the Lua module on the example world, whose pack is the one argument.

local levelpack = require("levelpack")

local function fails(phrase, ...)
    local works, message = pcall(...)
    assert(not works and message:find(phrase, 1, true), message)
end

fails("absent.lpk", levelpack.open, "absent.lpk")
fails("pack", levelpack.from_string, "nonsense")
local pack = levelpack.open(arg[1])
fails("Moon", pack.level, pack, "Moon")

assert(#pack:levels() == 5 and pack:level().name == "Meadow")
for _, summary in ipairs(pack:levels()) do
    assert(pack:level_by_id(summary.id).name == summary.name)
end

local meadow = pack:level("Meadow")
local door, slime = meadow:entities("Door")[1], meadow:entities("Slime")[1]
assert(type(door.fields.locked) == "boolean" and slime.fields.patrol[1].column)
local targets = {}
for _, other in ipairs(pack:entities("Door")) do
    targets[other.id] = other.level
end
assert(door.fields.target.level and targets[door.fields.target.id] == door.fields.target.level)

-- A stage keeps its levels open.
local stage = levelpack.stage({ { level = pack:level("Meadow"), x = 1000 } })
pack, meadow = nil, nil
collectgarbage()
local room = assert(stage:level_at(1040, 0))
assert(stage:level_at(40, 0) == nil and stage:cast_ray(40, 0, 0, 500) == nil)
assert(stage:entities("Door")[1].x == door.x + 1000)

local ground = stage:cast_ray(1040, 0, 0, 500, { "solid" })
assert(ground.normal_y == -1 and ground.shape.kind == "solid" and ground.shape.level == room)
fails("liquid", stage.cast_ray, stage, 0, 0, 0, 1, { "liquid" })

room:set_value("Collisions", 2, 1, 1)
assert(room:value("Collisions", 2, 1) == 1 and #stage:touching(1040, 20, 1, 1) == 1)
local saved = room:save_edits()
room:set_value("Collisions", 2, 1, 0)
assert(stage:cast_ray(1040, 0, 0, 500, { "solid" }).dy == ground.dy)
room:load_edits(saved)

local mover = levelpack.mover(1036, 0, 8, 8)
local met = mover:step(stage, 0, 100)
assert(met.floor and not met.wall and mover.is_on_floor and mover.body.y == 8)
assert(select(2, stage:slide(1036, 0, 8, 8, 0, 100)) == 8)
