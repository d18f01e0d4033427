fn main() -> Result<(), levelpack_compiler::Error> {
    levelpack_compiler::build("maps/glade.tmx")
}
