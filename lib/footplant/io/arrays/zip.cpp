#include "footplant/io/arrays/zip.h"

#include <minizip/unzip.h>
#include <minizip/zip.h>

#include <memory>

#include "footplant/error.h"
#include "footplant/io/arrays/nd_array.h"
#include "footplant/io/limits.h"
#include "footplant/io/text.h"

namespace footplant::arrays {
namespace {

/// A file in memory for minizip, which reads `source` or writes `written`.
struct MemoryFile {
    std::string_view source;
    std::string written;
    std::size_t at = 0;

    static MemoryFile& of(void* stream) { return *static_cast<MemoryFile*>(stream); }

    zlib_filefunc64_def functions() {
        zlib_filefunc64_def table{};
        table.opaque = this;
        table.zopen64_file = [](void* self, const void* /*name*/, int /*mode*/) { return self; };
        table.zread_file = [](void* self, void* /*stream*/, void* buffer, uLong size) -> uLong {
            MemoryFile& file = of(self);
            size = file.at < file.source.size()
                       ? static_cast<uLong>(file.source.copy(static_cast<char*>(buffer), size, file.at))
                       : 0;
            file.at += size;
            return size;
        };
        table.zwrite_file = [](void* self, void* /*stream*/, const void* buffer, uLong size) {
            MemoryFile& file = of(self);
            file.written.replace(file.at, size, static_cast<const char*>(buffer), size);
            file.at += size;
            return size;
        };
        table.ztell64_file = [](void* self, void* /*stream*/) -> ZPOS64_T { return of(self).at; };
        table.zseek64_file = [](void* self, void* /*stream*/, ZPOS64_T offset, int origin) -> long {
            MemoryFile& file = of(self);
            const std::size_t end = file.source.size() + file.written.size();
            file.at = offset + (origin == ZLIB_FILEFUNC_SEEK_END ? end : 0) +
                      (origin == ZLIB_FILEFUNC_SEEK_CUR ? file.at : 0);
            return file.at <= end ? 0 : -1;
        };
        table.zclose_file = table.zerror_file = [](void* /*self*/, void* /*stream*/) { return 0; };
        return table;
    }
};

class ZipReader {
public:
    explicit ZipReader(const ZipArchive& archive) : place_(archive.place), file_{archive.bytes} {
        zlib_filefunc64_def functions = file_.functions();
        zip_.reset(unzOpen2_64("", &functions));
        // minizip does not miss the last two bytes.
        constexpr std::size_t end_record_size = 22;
        require(zip_ != nullptr && archive.bytes.size() - archive.bytes.rfind("PK\5\6") >= end_record_size);
    }

    /// Goes to the first member, and then to each further one.
    bool next() {
        const int status = seen_++ == 0 ? unzGoToFirstFile(zip_.get()) : unzGoToNextFile(zip_.get());
        if (status == UNZ_END_OF_LIST_OF_FILE) {
            return false;
        }
        if (seen_ > limits::array_keys) {
            throw Error(place_ + ": it has over " + std::to_string(limits::array_keys) +
                        " keys; save the samples as a batch");
        }
        require(status == UNZ_OK &&
                unzGetCurrentFileInfo64(zip_.get(), &info, nullptr, 0, nullptr, 0, nullptr, 0) == 0);
        name.resize(info.size_filename);
        require(unzGetCurrentFileInfo64(zip_.get(), &info, name.data(), info.size_filename, nullptr, 0, nullptr, 0) ==
                0);
        // Members that overlap would multiply when they are copied.
        stored_ += std::min<ZPOS64_T>(info.compressed_size, limits::file_bytes);
        require(stored_ <= file_.source.size() && name.find('\0') == std::string::npos && (info.flag & 1U) == 0);
        return true;
    }

    /// Memory is taken as the bytes come, not as the header promises them.
    std::string content(bool as_stored) {
        constexpr unsigned block = 1U << 16U;
        require(unzOpenCurrentFile2(zip_.get(), nullptr, nullptr, as_stored ? 1 : 0) == UNZ_OK);
        const std::size_t size = as_stored ? info.compressed_size : info.uncompressed_size;
        std::string bytes;
        while (bytes.size() < size) {
            const std::size_t done = bytes.size();
            bytes.resize(done + block);
            const int got = unzReadCurrentFile(zip_.get(), &bytes[done], block);
            require(got > 0);
            bytes.resize(done + got);
        }
        require(unzCloseCurrentFile(zip_.get()) == UNZ_OK && bytes.size() == size);
        return bytes;
    }

    std::string start() {
        constexpr unsigned size = 512;
        std::string bytes(size, '\0');
        const bool opens = unzOpenCurrentFile(zip_.get()) == UNZ_OK;
        bytes.resize(opens ? std::max(unzReadCurrentFile(zip_.get(), bytes.data(), size), 0) : 0);
        unzCloseCurrentFile(zip_.get());
        return bytes;
    }

    void require(bool holds) const {
        if (!holds) {
            throw Error(place_ + ": the archive is cut short or damaged" +
                        (name.empty() ? "" : " at " + excerpt(name)) + "; copy or save it again");
        }
    }

    std::string name;
    unz_file_info64 info{};

private:
    std::string place_;
    MemoryFile file_;
    std::unique_ptr<void, int (*)(unzFile)> zip_{nullptr, unzClose};
    std::size_t seen_ = 0;
    std::size_t stored_ = 0;
};

/// PyTorch's extra field, which pads a member's header so that the file can be mapped into memory. `used` is the bytes
/// before the header, and in its name.
std::string padding_field(std::size_t used, std::size_t alignment) {
    constexpr std::size_t header_and_field = 30 + 4;
    const std::size_t size = (alignment - (used + header_and_field) % alignment) % alignment;
    return alignment == 1 ? "" : "FB" + little_endian(size, 2) + std::string(size, 'Z');
}

}  // namespace

std::vector<std::string> ZipArchive::names() const {
    std::vector<std::string> found;
    for (ZipReader reader(*this); reader.next();) {
        found.push_back(reader.name);
    }
    return found;
}

std::map<std::string, std::string> ZipArchive::starts() const {
    std::map<std::string, std::string> found;
    for (ZipReader reader(*this); reader.next();) {
        found[reader.name] = reader.start();
    }
    return found;
}

std::string ZipArchive::read(const std::string& name, std::size_t& budget) const {
    ZipReader reader(*this);
    while (reader.next() && reader.name != name) {
    }
    if (reader.info.uncompressed_size > std::min(budget, limits::array_bytes)) {
        throw Error(place + ": " + excerpt(name) + " inflates to " + std::to_string(reader.info.uncompressed_size) +
                    " bytes, past the limit of 512 MiB for an array and 2 GiB for a file; split it");
    }
    budget -= reader.info.uncompressed_size;
    return reader.content(false);
}

std::string ZipArchive::with(std::map<std::string, std::string_view> contents, std::size_t alignment) const {
    MemoryFile file;
    zlib_filefunc64_def functions = file.functions();
    std::unique_ptr<void, int (*)(zipFile)> zip(zipOpen2_64("", APPEND_STATUS_CREATE, nullptr, &functions),
                                                [](zipFile open) { return zipClose(open, nullptr); });
    ZipReader reader(*this);
    const auto add = [&](const std::string& name, const unz_file_info64& old, std::string_view data, bool is_raw) {
        constexpr uLong has_utf8_name = 1U << 11U;
        const zip_fileinfo info{{}, old.dosDate, old.internal_fa, old.external_fa};
        const std::string padding = padding_field(file.at + name.size(), alignment);
        reader.require(zipOpenNewFileInZip4_64(
                           zip.get(), name.c_str(), &info, padding.data(), static_cast<uInt>(padding.size()), nullptr,
                           0, nullptr, static_cast<int>(old.compression_method), Z_DEFAULT_COMPRESSION, is_raw ? 1 : 0,
                           -MAX_WBITS, DEF_MEM_LEVEL, Z_DEFAULT_STRATEGY, nullptr, 0, old.version,
                           old.flag & has_utf8_name, old.uncompressed_size > limits::file_bytes ? 1 : 0) == 0 &&
                       zipWriteInFileInZip(zip.get(), data.data(), static_cast<unsigned>(data.size())) == 0 &&
                       zipCloseFileInZipRaw64(zip.get(), old.uncompressed_size, old.crc) == 0);
    };
    while (reader.next()) {
        if (const auto content = contents.extract(reader.name)) {
            add(reader.name, reader.info, content.mapped(), false);
        } else {
            add(reader.name, reader.info, reader.content(true), true);
        }
    }
    for (const auto& [name, content] : contents) {
        add(name, {.flag = reader.info.flag}, content, false);
    }
    zip.reset();
    return std::move(file.written);
}

}  // namespace footplant::arrays
