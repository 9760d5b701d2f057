// Reads the opcodes of a pickle into values.

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <utility>

#include "footplant/io/arrays/pickle/numpy_values.h"
#include "footplant/io/limits.h"
#include "footplant/io/text.h"

namespace footplant::arrays {
namespace {

using Kind = PickledValue::Kind;

/// All that a pickle may name.
constexpr auto known_names = std::to_array<std::string_view>({
    "numpy.ndarray",
    "numpy.dtype",
    "numpy.core.multiarray._reconstruct",
    "numpy.core.multiarray.scalar",
    "numpy.core.numeric._frombuffer",
    "numpy._core.multiarray._reconstruct",
    "numpy._core.multiarray.scalar",
    "numpy._core.numeric._frombuffer",
    "joblib.numpy_pickle.NumpyArrayWrapper",
    "collections.defaultdict",
    "collections.OrderedDict",
    "builtins.dict",  // What a defaultdict makes for a missing key.
    "builtins.list",
    "__builtin__.dict",
    "__builtin__.list",
    "__builtin__.bytes",  // This and the next are how protocol 2 spells bytes.
    "_codecs.encode",
    "torch._utils._rebuild_tensor_v2",
    "torch.DoubleStorage",
    "torch.FloatStorage",
    "torch.HalfStorage",
    "torch.BFloat16Storage",
    "torch.LongStorage",
    "torch.IntStorage",
    "torch.ShortStorage",
    "torch.CharStorage",
    "torch.ByteStorage",
    "torch.BoolStorage",
});

/// An opcode that is followed by a length, and that many bytes.
struct StringOpcode {
    char code;
    std::size_t length_size;
    Kind kind;
};

constexpr auto string_opcodes = std::to_array<StringOpcode>({
    {'\x8C', 1, Kind::text},   // SHORT_BINUNICODE
    {'X', 4, Kind::text},      // BINUNICODE
    {'\x8D', 8, Kind::text},   // BINUNICODE8
    {'U', 1, Kind::bytes},     // SHORT_BINSTRING
    {'T', 4, Kind::bytes},     // BINSTRING
    {'C', 1, Kind::bytes},     // SHORT_BINBYTES
    {'B', 4, Kind::bytes},     // BINBYTES
    {'\x8E', 8, Kind::bytes},  // BINBYTES8
    {'\x96', 8, Kind::bytes},  // BYTEARRAY8
});

/// From two's complement, the least byte first.
double signed_from(std::string_view bytes) {
    constexpr double byte_range = 256;
    double value = 0;
    for (std::size_t byte = bytes.size(); byte-- > 0;) {
        const bool is_highest = byte + 1 == bytes.size();
        const int digit = static_cast<unsigned char>(bytes[byte]);
        value = value * byte_range + digit - (is_highest && digit >= byte_range / 2 ? byte_range : 0);
    }
    return value;
}

}  // namespace

/// The stack machine of one pickle. An array of objects in a joblib file is another pickle within it.
class Pickle::Machine {
public:
    Machine(Pickle& pickle, std::size_t& at, std::size_t& opcodes, int depth)
        : pickle_(pickle), at_(at), opcodes_(opcodes), depth_(depth) {}

    PickledValue& run() {
        if (depth_ > limits::nesting) {
            pickle_.refuse_past_limit("its pickles nest over " + std::to_string(limits::nesting) + " deep");
        }
        for (opcode_at_ = at_; take(1) != "."; opcode_at_ = at_) {
            if (++opcodes_ > limits::pickle_opcodes) {
                pickle_.refuse_past_limit("it has over " + std::to_string(limits::pickle_opcodes) + " opcodes");
            }
            const char code = pickle_.file_[opcode_at_];
            require(read_constant(code) || read_collection(code) || read_object(code) || read_bookkeeping(code));
        }
        return pop();
    }

private:
    void require(bool holds) const {
        if (!holds) {
            throw Error(pickle_.place_ + ": the pickle is cut short or damaged at byte " + std::to_string(opcode_at_) +
                        "; copy it again, or save it again without compression");
        }
    }

    std::string_view take(std::uint64_t size) {
        require(size <= pickle_.file_.size() - at_);
        return pickle_.file_.substr(std::exchange(at_, at_ + size), size);
    }

    std::uint64_t take_unsigned(std::size_t size) { return unsigned_from(take(size)); }

    std::string_view take_line() {
        const std::string_view line = take(pickle_.file_.find('\n', at_) - at_);
        take(1);
        return line;
    }

    template <typename Number>
    Number take_line_as() {
        const std::string_view line = take_line();
        Number number = 0;
        require(std::from_chars(line.data(), line.data() + line.size(), number).ec == std::errc());
        return number;
    }

    void push(PickledValue value) {
        value.start = opcode_at_;
        value.end = at_;
        stack_.push_back(&pickle_.values_.emplace_back(std::move(value)));
    }

    PickledValue& top() {
        require(stack_.size() > (marks_.empty() ? 0 : marks_.back()));
        return *stack_.back();
    }

    PickledValue& pop() {
        PickledValue& value = top();
        stack_.pop_back();
        return value;
    }

    std::vector<const PickledValue*> pop_last(std::size_t count) {
        std::vector<const PickledValue*> items(count);
        std::generate(items.rbegin(), items.rend(), [&] { return &pop(); });
        return items;
    }

    std::vector<const PickledValue*> pop_marked() {
        require(!marks_.empty());
        std::vector<const PickledValue*> items = pop_last(stack_.size() - marks_.back());
        marks_.pop_back();
        return items;
    }

    void fill(const std::vector<const PickledValue*>& items, bool are_pairs) {
        PickledValue& whole = top();
        require(are_pairs ? (whole.kind == Kind::dictionary || whole.kind == Kind::call) && items.size() % 2 == 0
                          : whole.kind == Kind::sequence);
        whole.items.insert(whole.items.end(), items.begin(), items.end());
        whole.end = at_;
    }

    void push_name(std::string_view module, std::string_view member) {
        constexpr std::size_t longest = 100;
        const std::string name = std::string(module.substr(0, longest)).append(".").append(member.substr(0, longest));
        const auto known = std::ranges::find(known_names, name);
        if (known == known_names.end()) {
            throw UnreadablePickle(pickle_.place_ + ": the pickle names " + excerpt(name) + " at byte " +
                                   std::to_string(opcode_at_) +
                                   ", which is not data that footplant reads, and nothing was run; if you trust the "
                                   "file, save only its arrays, with numpy.savez");
        }
        push({.kind = Kind::name, .text = *known});
    }

    bool read_constant(char code) {
        if (const auto string = std::ranges::find(string_opcodes, code, &StringOpcode::code);
            string != string_opcodes.end()) {
            push({.kind = string->kind, .text = take(take_unsigned(string->length_size))});
            return true;
        }
        const auto push_number = [&](auto number) { push({Kind::number, static_cast<double>(number)}); };
        switch (code) {
            case 'N':  // NONE
                push({});
                return true;
            case '\x88':  // NEWTRUE
            case '\x89':  // NEWFALSE
                push_number(code == '\x88');
                return true;
            case 'K':  // BININT1
            case 'M':  // BININT2
                push_number(take_unsigned(code == 'K' ? 1 : 2));
                return true;
            case 'J':     // BININT
            case '\x8A':  // LONG1
                push_number(signed_from(take(code == 'J' ? 4 : take_unsigned(1))));
                return true;
            case 'G':  // BINFLOAT
                push_number(std::bit_cast<double>(unsigned_from(take(sizeof(double)), true)));
                return true;
            case 'I':  // INT
            case 'L':  // LONG
            case 'F':  // FLOAT
                push_number(take_line_as<double>());
                return true;
            case 'S':  // STRING
            case 'V':  // UNICODE
                push({.kind = Kind::escaped_text, .text = take_line()});
                return true;
            default:
                return false;
        }
    }

    bool read_collection(char code) {
        switch (code) {
            case ')':     // EMPTY_TUPLE
            case ']':     // EMPTY_LIST
            case '\x8F':  // EMPTY_SET
                push({Kind::sequence});
                return true;
            case '\x85':  // TUPLE1
            case '\x86':  // TUPLE2
            case '\x87':  // TUPLE3
                push({.kind = Kind::sequence, .items = pop_last(code - '\x85' + 1)});
                return true;
            case 't':     // TUPLE
            case 'l':     // LIST
            case '\x91':  // FROZENSET
                push({.kind = Kind::sequence, .items = pop_marked()});
                return true;
            case '}':  // EMPTY_DICT
            case 'd':  // DICT
                push({.kind = Kind::dictionary, .items = code == 'd' ? pop_marked() : pop_last(0)});
                return top().items.size() % 2 == 0;
            case 'a':  // APPEND
            case 's':  // SETITEM
                fill(pop_last(code == 's' ? 2 : 1), code == 's');
                return true;
            case 'e':     // APPENDS
            case '\x90':  // ADDITEMS
            case 'u':     // SETITEMS
                fill(pop_marked(), code == 'u');
                return true;
            default:
                return false;
        }
    }

    bool read_object(char code) {
        switch (code) {
            case 'c':    // GLOBAL
            case 'i': {  // INST, which is read only as far as its name.
                const std::string_view module = take_line();
                push_name(module, take_line());
                return code == 'c';
            }
            case '\x93': {  // STACK_GLOBAL
                const auto parts = pop_last(2);
                require(parts[0]->kind == Kind::text && parts[1]->kind == Kind::text);
                push_name(parts[0]->text, parts[1]->text);
                return true;
            }
            case 'R':       // REDUCE
            case '\x81': {  // NEWOBJ
                const auto parts = pop_last(2);
                push({.kind = Kind::call, .text = parts[0]->text, .arguments = parts[1]});
                return parts[0]->kind == Kind::name && parts[1]->kind == Kind::sequence;
            }
            case 'b': {  // BUILD
                const PickledValue& state = pop();
                require(top().kind == Kind::call && top().state == nullptr);
                top().state = &state;
                if (top().calls("NumpyArrayWrapper")) {
                    read_joblib_values(top());
                }
                return true;
            }
            case 'Q':  // BINPERSID
                push({.kind = Kind::storage, .arguments = &pop()});
                return true;
            default:
                return false;
        }
    }

    /// joblib breaks off the pickle after the description of an array, and writes its values.
    void read_joblib_values(PickledValue& array) {
        const std::optional<PickledType> type = type_of(array.state_at("dtype"));
        const std::optional<Shape> shape = shape_in(array.state_at("shape"));
        require(type && shape);
        if (type->has_objects) {
            array.arguments = &Machine(pickle_, at_, opcodes_, depth_ + 1).run();
            return;
        }
        if (array.state_at("numpy_array_alignment_bytes").kind != Kind::none) {
            take(take_unsigned(1));
        }
        array.raw = take(size_of(*shape) * type->size);
    }

    void recall(std::uint64_t key) {
        const auto value = memo_.find(key);
        require(value != memo_.end());
        stack_.push_back(value->second);
    }

    bool read_bookkeeping(char code) {
        switch (code) {
            case '\x80':  // PROTO
                take(1);
                return true;
            case '\x95': {  // FRAME
                const std::size_t start = at_;
                const std::uint64_t size = take_unsigned(sizeof size);
                pickle_.frames_.push_back({start, at_ + size});
                return size <= pickle_.file_.size() - at_;
            }
            case '(':  // MARK
                marks_.push_back(stack_.size());
                return true;
            case '\x94':  // MEMOIZE
                memo_.insert_or_assign(memo_.size(), &top());
                return true;
            case 'q':  // BINPUT
            case 'r':  // LONG_BINPUT
                memo_.insert_or_assign(take_unsigned(code == 'q' ? 1 : 4), &top());
                return true;
            case 'p':  // PUT
                memo_.insert_or_assign(take_line_as<std::uint64_t>(), &top());
                return true;
            case 'h':  // BINGET
            case 'j':  // LONG_BINGET
                recall(take_unsigned(code == 'h' ? 1 : 4));
                return true;
            case 'g':  // GET
                recall(take_line_as<std::uint64_t>());
                return true;
            default:
                return false;
        }
    }

    Pickle& pickle_;
    std::size_t& at_;
    std::size_t& opcodes_;
    int depth_;
    std::size_t opcode_at_ = 0;
    std::vector<PickledValue*> stack_;
    std::vector<std::size_t> marks_;
    std::map<std::uint64_t, PickledValue*> memo_;
};

const PickledValue& Pickle::read(std::size_t start) {
    std::size_t opcodes = 0;
    return Machine(*this, start, opcodes, 0).run();
}

}  // namespace footplant::arrays
