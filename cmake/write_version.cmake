# Writes version.cpp in the working folder, from VERSION and the files that program_files.txt lists.
file(READ program_files.txt files)
set(digests "")
foreach(file IN LISTS files)
    file(SHA256 ${file} digest)
    string(APPEND digests ${digest})
endforeach()
string(SHA256 digest "${digests}")
file(WRITE version.cpp "#include \"footplant/batch/version.h\"

const std::string_view footplant::batch::version = \"${VERSION}\";
const std::string_view footplant::batch::source_digest = \"${digest}\";
")
