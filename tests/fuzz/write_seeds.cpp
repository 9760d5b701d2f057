// usage: write_seeds FOLDER     writes each seed to FOLDER/TARGET/

#include "footplant/io/files.h"
#include "support/seeds.h"

int main(int argc, char** argv) {
    if (argc != 2) {
        return 2;
    }
    for (const footplant::test::Seed& seed : footplant::test::seeds()) {
        footplant::write_file(std::filesystem::path(argv[1]) / seed.target / seed.file_name, seed.bytes);
    }
}
