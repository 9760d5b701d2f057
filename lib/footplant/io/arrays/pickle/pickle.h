#pragma once

// Python's pickle, read as data. Its opcodes are those of `pickletools` in Python's library. Nothing that it names is
// called or imported: a call is only noted, with its arguments.

#include <deque>

#include "footplant/error.h"
#include "footplant/io/arrays/nd_array.h"

namespace footplant::arrays {

struct PickledValue {
    enum class Kind {
        none,
        number,
        text,          ///< In UTF-8.
        escaped_text,  ///< Of protocol 0, with its escapes still in it.
        bytes,
        sequence,
        dictionary,  ///< Its items are keys and values in turn.
        name,        ///< Of a class or a function.
        call,        ///< Its `text` is the name that is called. Its items are those of a dictionary.
        storage      ///< PyTorch's reference to another member of its archive. Its arguments say which.
    };

    Kind kind = Kind::none;
    double number = 0;
    std::string_view text;
    std::vector<const PickledValue*> items;
    const PickledValue* arguments = nullptr;
    const PickledValue* state = nullptr;
    std::string_view raw;   ///< The values that joblib puts after the description of an array.
    std::size_t start = 0;  ///< Of the opcode that made it.
    std::size_t end = 0;    ///< After the last opcode that made or filled it.
    mutable int uses = 0;   ///< The ways from the root to it.

    /// These give a value of the kind `none` for what is not there.
    [[nodiscard]] const PickledValue& operator[](std::size_t item) const;
    [[nodiscard]] const PickledValue& argument(std::size_t item) const;
    [[nodiscard]] const PickledValue& state_at(std::size_t item) const;
    [[nodiscard]] const PickledValue& state_at(std::string_view key) const;

    /// Whether it is a call of a name that ends so.
    [[nodiscard]] bool calls(std::string_view ending) const { return kind == Kind::call && text.ends_with(ending); }
};

/// A pickle that may be sound, but names what is not known here or is past the limits.
class UnreadablePickle : public Error {
public:
    using Error::Error;
};

/// Other bytes for those from `start` to before `end`.
struct Splice {
    std::size_t start = 0;
    std::size_t end = 0;
    std::string bytes;
};

class Pickle {
public:
    /// Reads `file` from `start`. That must outlive it. Throws Error with a message that begins with `place`.
    Pickle(std::string_view file, std::size_t start, std::string place);
    Pickle(const Pickle&) = delete;
    Pickle& operator=(const Pickle&) = delete;

    /// No value under it contains itself.
    [[nodiscard]] const PickledValue& root() const { return *root_; }
    /// Those of the kind `storage`.
    [[nodiscard]] std::vector<const PickledValue*> storages() const;
    /// The file with whole opcodes added or replaced, and its frames as long as that makes them.
    [[nodiscard]] std::string spliced(std::vector<Splice> splices) const;

    [[noreturn]] void refuse_past_limit(const std::string& problem) const;

private:
    class Machine;

    /// Fills `values_` and `frames_`, and gives the root.
    const PickledValue& read(std::size_t start);
    void count_uses(const PickledValue* value, int depth, std::size_t& total);

    std::string_view file_;
    std::string place_;
    std::deque<PickledValue> values_;
    std::vector<Splice> frames_;  ///< Each from its eight bytes of length to its end.
    const PickledValue* root_ = nullptr;
};

}  // namespace footplant::arrays
