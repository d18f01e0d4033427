fn main() -> Result<(), levelpack_compiler::Error> {
    levelpack_compiler::build("../world/world.ldtk")
}
