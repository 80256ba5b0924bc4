// `#file` is the path that the compiler was given.
print(#file, #filePath, #fileID, #line)
