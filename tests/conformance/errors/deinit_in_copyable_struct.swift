struct Handle {
    deinit {}
}
