#include "footplant/io/platform.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <new>
#include <utility>

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <fcntl.h>
#include <io.h>
#include <windows.h>
// These need the one above.
#include <shellapi.h>
#include <winternl.h>
#else
#include <spawn.h>
#include <sys/mman.h>
#include <unistd.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif
#ifdef __APPLE__
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#endif

#if defined(__MINGW32__) && defined(__GLIBCXX__)
// The libstdc++ of GCC 12 gives a path's name as UTF-8, but makes a path of a string through mbrtowc, which knows no
// UTF-8 in msvcrt. The linker sends those calls here. A character of four bytes takes two, one for each surrogate.
extern "C" std::size_t __wrap_mbrtowc(wchar_t* unit, const char* bytes, std::size_t size, std::mbstate_t* pending) {
    if (*pending != 0) {
        *unit = static_cast<wchar_t>(std::exchange(*pending, 0));
        return 1;
    }
    std::array<wchar_t, 2> units{};
    for (std::size_t length = 1; length <= std::min<std::size_t>(size, 4); ++length) {
        if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, bytes, static_cast<int>(length), units.data(), 2) > 0) {
            *unit = units[0];
            *pending = units[1];
            return units[1] != 0 ? length - 1 : length;
        }
    }
    *unit = static_cast<unsigned char>(*bytes);
    return 1;
}
#endif

namespace footplant {

namespace fs = std::filesystem;

#ifdef _WIN32

namespace {

UINT shell_code_page = 0;

void restore_console() {
    SetConsoleOutputCP(shell_code_page);
}

using Handle = std::unique_ptr<void, decltype(&CloseHandle)>;

Handle open_handle(const fs::path& path, DWORD access, DWORD disposition, DWORD flags = 0) {
    const DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    const HANDLE handle = CreateFileW(path.c_str(), access, sharing, nullptr, disposition, flags, nullptr);
    return {handle == INVALID_HANDLE_VALUE ? nullptr : handle, &CloseHandle};
}

std::FILE* stream_of(Handle handle, const char* mode) {
    return handle ? _fdopen(_open_osfhandle(reinterpret_cast<intptr_t>(handle.release()), _O_BINARY), mode) : nullptr;
}

/// What one of the system's calls that fill a buffer gives. Empty if it fails.
template <typename Call>
std::wstring text_from(Call call) {
    std::wstring text(call(nullptr, 0), L'\0');
    text.resize(text.empty() ? 0 : call(text.data(), static_cast<DWORD>(text.size())));
    return text;
}

/// A path in the form that starts with `\\?\`, in its usual one.
std::wstring without_prefix(const std::wstring& path) {
    constexpr std::wstring_view share = LR"(\\?\UNC\)";
    constexpr std::wstring_view drive = LR"(\\?\)";
    if (path.starts_with(share)) {
        return LR"(\\)" + path.substr(share.size());
    }
    return path.starts_with(drive) && path.find(L':') == drive.size() + 1 ? path.substr(drive.size()) : path;
}

/// A virus scanner or an indexer holds a new file for a moment.
template <typename Attempt>
bool patiently(Attempt attempt) {
    for (DWORD pause = 5; !attempt(); pause *= 2) {
        if (pause > 500 || (GetLastError() != ERROR_SHARING_VIOLATION && GetLastError() != ERROR_ACCESS_DENIED)) {
            return false;
        }
        Sleep(pause);
    }
    return true;
}

}  // namespace

std::FILE* open_to_read(const fs::path& path) {
    return stream_of(open_handle(path, GENERIC_READ, OPEN_EXISTING), "rb");
}

std::FILE* open_new(const fs::path& path) {
    return stream_of(open_handle(path, GENERIC_WRITE, CREATE_NEW), "wb");
}

std::string last_file_error() {
    const DWORD code = GetLastError();
    if (code == ERROR_SHARING_VIOLATION || code == ERROR_LOCK_VIOLATION) {
        return "another program has it open; close it there, and run this again";
    }
    const std::string message = std::system_category().message(static_cast<int>(code));
    return message.substr(0, message.find_last_not_of(".\r\n") + 1);
}

bool flush_to_disk(std::FILE* file) {
    return std::fflush(file) == 0 && _commit(_fileno(file)) == 0;
}

bool can_be_replaced(const fs::path& path) {
    return patiently(
        [&] { return open_handle(path, DELETE, OPEN_EXISTING) || GetLastError() != ERROR_SHARING_VIOLATION; });
}

bool replace_file(const fs::path& source, const fs::path& target) {
    if (const DWORD marks = GetFileAttributesW(target.c_str()); marks != INVALID_FILE_ATTRIBUTES) {
        SetFileAttributesW(target.c_str(), marks & ~static_cast<DWORD>(FILE_ATTRIBUTE_READONLY));
    }
    return patiently([&] { return MoveFileExW(source.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING) != 0; });
}

std::vector<FolderEntry> list_folder(const fs::path& folder, std::error_code& error) {
    std::vector<FolderEntry> entries;
    WIN32_FIND_DATAW found{};
    const HANDLE search = FindFirstFileW((folder / "*").c_str(), &found);
    for (bool has_one = search != INVALID_HANDLE_VALUE; has_one; has_one = FindNextFileW(search, &found) != 0) {
        if (const std::wstring_view name = found.cFileName; name != L"." && name != L"..") {
            entries.push_back({folder / name, (found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0,
                               (found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
                                   IsReparseTagNameSurrogate(found.dwReserved0) != 0});
        }
    }
    const DWORD code = GetLastError();
    error.assign(code == ERROR_NO_MORE_FILES || code == ERROR_FILE_NOT_FOUND ? 0 : static_cast<int>(code),
                 std::system_category());
    FindClose(search);
    return entries;
}

fs::path whole_path(const fs::path& path) {
    return text_from([&](wchar_t* text, DWORD size) {
        return GetFullPathNameW(path.empty() ? L"." : path.c_str(), size, text, nullptr);
    });
}

fs::path real_path(const fs::path& path) {
    const fs::path whole = whole_path(path);
    const Handle handle = open_handle(whole, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    const std::wstring real = text_from(
        [&](wchar_t* text, DWORD size) { return handle ? GetFinalPathNameByHandleW(handle.get(), text, size, 0) : 0; });
    if (real.empty()) {
        return handle || !whole.has_filename() ? whole : real_path(whole.parent_path()) / whole.filename();
    }
    return without_prefix(real);
}

std::string comparable_name(const fs::path& path) {
    std::wstring name = path.native();
    CharUpperBuffW(name.data(), static_cast<DWORD>(name.size()));
    return with_slashes(name);
}

std::string with_slashes(const fs::path& path) {
    std::string text = path.string();
    std::ranges::replace(text, '\\', '/');
    return text;
}

std::vector<std::string> prepare_process(int /*argc*/, const char* const* /*argv*/) {
    for (std::FILE* stream : {stdin, stdout}) {
        static_cast<void>(_setmode(_fileno(stream), _O_BINARY));
    }
    shell_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    static_cast<void>(std::atexit(restore_console));
    // The manifest allows long paths only where an administrator has too. This is the flag that the two of them set,
    // and that the runtime of Go sets for the same reason.
    constexpr BYTE is_long_path_aware = 0x80;
    PROCESS_BASIC_INFORMATION process{};
    if (NtQueryInformationProcess(GetCurrentProcess(), ProcessBasicInformation, &process, sizeof process, nullptr) ==
        0) {
        process.PebBaseAddress->Reserved2[0] |= is_long_path_aware;
    }

    int count = 0;
    wchar_t** const words = CommandLineToArgvW(GetCommandLineW(), &count);
    std::vector<std::string> arguments;
    std::transform(words, words + count, std::back_inserter(arguments),
                   [](const wchar_t* word) { return fs::path(without_prefix(word)).string(); });
    LocalFree(words);
    return arguments;
}

bool is_terminal(std::FILE* stream) {
    const auto console = reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream)));
    DWORD mode = 0;
    return GetConsoleMode(console, &mode) != 0;
}

bool has_own_console() {
    DWORD process = 0;
    return GetConsoleProcessList(&process, 1) == 1 && _isatty(_fileno(stdin)) != 0 && is_terminal(stderr);
}

bool open_page(const fs::path& page) {
    constexpr intptr_t last_error_code = 32;
    return reinterpret_cast<intptr_t>(ShellExecuteW(nullptr, L"open", page.c_str(), nullptr, nullptr, SW_SHOWNORMAL)) >
           last_error_code;
}

void end_by_signal(int /*signal*/) {
    restore_console();
    TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

#else

std::FILE* open_to_read(const fs::path& path) {
    return std::fopen(path.c_str(), "rb");
}

std::FILE* open_new(const fs::path& path) {
    return std::fopen(path.c_str(), "wbx");
}

std::string last_file_error() {
    return std::generic_category().message(errno);
}

bool flush_to_disk(std::FILE* file) {
    return std::fflush(file) == 0 && fsync(fileno(file)) == 0;
}

bool can_be_replaced(const fs::path& /*path*/) {
    return true;
}

bool replace_file(const fs::path& source, const fs::path& target) {
    return std::rename(source.c_str(), target.c_str()) == 0;
}

std::vector<FolderEntry> list_folder(const fs::path& folder, std::error_code& error) {
    std::vector<FolderEntry> entries;
    for (fs::directory_iterator entry(folder.empty() ? "." : folder, error);
         !error && entry != fs::directory_iterator(); entry.increment(error)) {
        std::error_code broken_link;
        entries.push_back(
            {folder / entry->path().filename(), entry->is_directory(broken_link), entry->is_symlink(broken_link)});
    }
    return entries;
}

fs::path whole_path(const fs::path& path) {
    return fs::absolute(path.empty() ? "." : path).lexically_normal();
}

fs::path real_path(const fs::path& path) {
    std::error_code error;
    const fs::path real = fs::weakly_canonical(fs::absolute(path.empty() ? "." : path), error);
    return error ? whole_path(path) : real;
}

std::string comparable_name(const fs::path& path) {
    std::string name = path.string();
#ifdef __APPLE__
    std::ranges::transform(name, name.begin(),
                           [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
#endif
    return name;
}

std::string with_slashes(const fs::path& path) {
    return path.generic_string();
}

std::vector<std::string> prepare_process(int argc, const char* const* argv) {
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
    return {argv, argv + argc};
}

bool is_terminal(std::FILE* stream) {
    return isatty(fileno(stream)) != 0;
}

bool has_own_console() {
    return false;
}

bool open_page(const fs::path& page) {
#ifdef __APPLE__
    std::string opener = "open";
#else
    std::string opener = "xdg-open";
#endif
    std::string file = whole_path(page).string();
    const std::array<char*, 3> words = {opener.data(), file.data(), nullptr};
    return posix_spawnp(nullptr, words[0], nullptr, nullptr, words.data(), environ) == 0;
}

void end_by_signal(int signal) {
    static_cast<void>(std::signal(signal, SIG_DFL));
    static_cast<void>(std::raise(signal));
}

#endif

void prefer_large_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t size) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t large_page = std::size_t{2} << 20;
    if (std::align(large_page, large_page, memory, size) != nullptr) {
        static_cast<void>(madvise(memory, size - size % large_page, MADV_HUGEPAGE));
    }
#endif
}

// NOLINTBEGIN(concurrency-mt-unsafe): there is no other thread yet.
void tune_heap() {
#ifdef __GLIBC__
    constexpr int largest_from_heap = 32 << 20;  // The most that glibc allows.
    constexpr int in_large_pages = 256 << 20;    // Of address space. Only what is used takes memory.
    constexpr int usual_mappings = 65536;
    if (mallopt(M_MMAP_THRESHOLD, largest_from_heap) != 1 || mallopt(M_TRIM_THRESHOLD, 2 * in_large_pages) != 1) {
        return;
    }
    // With mappings forbidden this block comes from the heap, which keeps it, and the advice, once it is freed.
    mallopt(M_MMAP_MAX, 0);
    if (void* const block = ::operator new(in_large_pages, std::nothrow)) {
        prefer_large_pages(block, in_large_pages);
        ::operator delete(block);
    }
    mallopt(M_MMAP_MAX, usual_mappings);
#endif
}
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace footplant
