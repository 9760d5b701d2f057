// The arrays in a pickle's dictionaries. One is changed where it lies, unless another key shows the same values: then
// it is copied, and its key is set again once its dictionary is filled.

#include <set>
#include <utility>

#include "footplant/io/arrays/container.h"
#include "footplant/io/arrays/pickle/numpy_values.h"
#include "footplant/io/arrays/pickle/writer.h"
#include "footplant/io/encoding.h"
#include "footplant/io/limits.h"
#include "footplant/io/text.h"

namespace footplant::arrays {
namespace {

bool is_dictionary(const PickledValue& value) {
    return value.kind == PickledValue::Kind::dictionary || value.calls("collections.defaultdict") ||
           value.calls("collections.OrderedDict");
}

bool overlaps_itself(const PickledArray& array) {
    std::multimap<std::size_t, std::size_t> extents;  // By stride.
    for (std::size_t axis = 0; axis < array.shape.size(); ++axis) {
        if (array.shape[axis] > 1) {
            extents.emplace(array.strides[axis], array.shape[axis]);
        }
    }
    std::size_t reach = 0;
    return std::ranges::any_of(extents, [&](const auto& axis) {
        return std::exchange(reach, reach + axis.first * (axis.second - 1)) >= axis.first;
    });
}

class PickleContainer : public Container {
public:
    /// `folder` is that of the pickle within `archive`, if there is one.
    PickleContainer(std::string pickle, std::size_t start, std::string place, std::optional<ZipArchive> archive = {},
                    std::string folder = "")
        : file_(std::make_shared<Storage>(Storage{std::move(pickle)})),
          place_(std::move(place)),
          pickle_(file_->bytes, start, place_),
          archive_(std::move(archive)),
          folder_(std::move(folder)),
          readable_bytes_(limits::pickle_growth * (archive_ ? archive_->bytes : file_->bytes).size()) {
        add_entries("", {unwrapped(&pickle_.root())});
        for (const PickledValue* storage : pickle_.storages()) {
            storage_uses_[storage_key(*storage)] += storage->uses;
        }
        if (archive_) {
            const Keys names = archive_->names();
            members_ = {names.begin(), names.end()};
            is_big_endian_ =
                members_.contains(folder_ + "byteorder") && archive_->read(folder_ + "byteorder", budget_) == "big";
        }
    }

    [[nodiscard]] Keys keys() const override {
        Keys keys;
        std::ranges::transform(entries_, std::back_inserter(keys), [](const auto& entry) { return entry.first; });
        return keys;
    }

    [[nodiscard]] std::optional<Shape> shape_of_floats(const std::string& key) override {
        const std::optional<PickledArray> array = array_of(*entries_.at(key).value);
        return array && array->type.name.find('f') == 1 ? std::optional(array->shape) : std::nullopt;
    }

    [[nodiscard]] NdArray read(const std::string& key) override {
        Entry& entry = entries_.at(key);
        const std::string name = key.empty() ? place_ : place_ + ": " + excerpt(key);
        const std::optional<PickledArray> array = array_of(*entry.value);
        if (!array) {
            return plain_numbers(*entry.value, name);
        }
        NdArray found = view_of(*array, name, entry.decoded);
        spend(found.size() * found.type().size);
        const bool is_tensor = array->values->kind == PickledValue::Kind::storage;
        if ((is_tensor ? storage_uses_[storage_key(*array->values)] : array->values->uses) == 1 &&
            !overlaps_itself(*array)) {
            return found;
        }
        if (entry.dictionary == nullptr) {
            throw Error(name + ": the array repeats its own values; save a contiguous copy of it");
        }
        entry.copy = std::make_shared<Storage>(Storage{found.dense_bytes()});
        return {entry.copy, entry.copy->bytes, {found.type(), array->shape, dense_strides(array->shape)}, name};
    }

    [[nodiscard]] Keys texts(const std::string& key) override {
        const auto entry = entries_.find(key);
        if (entry == entries_.end()) {
            return {};
        }
        const std::optional<PickledArray> array = array_of(*entry->second.value);
        const PickledValue& values = array ? *array->values : *entry->second.value;
        if (array && !array->type.has_objects) {
            const std::string bytes =
                values.kind == PickledValue::Kind::text
                    ? latin1_from_utf8(values.text)
                    : std::string(values.kind == PickledValue::Kind::bytes ? values.text : values.raw);
            return strings_in(bytes, array->type.name);
        }
        Keys texts;
        for (const PickledValue* item : values.items) {
            // NumPy's own strings are scalars.
            const std::optional<PickledArray> scalar = array_of(*item);
            const Keys own = scalar ? strings_in(scalar->values->text.substr(0, 4 * longest_key), scalar->type.name)
                                    : Keys{std::string(item->text.substr(0, longest_key))};
            if (own.size() != 1 || own.front().empty() || texts.size() == limits::array_keys) {
                return {};
            }
            texts.push_back(own.front());
        }
        return texts;
    }

    [[nodiscard]] std::string bytes() const override {
        std::vector<Splice> splices;
        std::map<std::string, std::string_view> changed;
        for (const auto& [key, entry] : entries_) {
            if (entry.copy && entry.copy->is_changed) {
                splices.push_back({entry.dictionary->end, entry.dictionary->end,
                                   pickled_text(entry.key->text) + pickled_copy(entry, changed) + 's'});
            } else if (entry.decoded && entry.decoded->is_changed) {
                const PickledValue& text = *array_of(*entry.value)->values;
                splices.push_back({text.start, text.end, pickled_text(utf8_from_latin1(entry.decoded->bytes))});
            }
        }
        const bool is_pickle_changed = file_->is_changed || !splices.empty();
        std::string pickle = pickle_.spliced(std::move(splices));
        if (!archive_) {
            return pickle;
        }
        for (const auto& [member, storage] : storages_) {
            if (storage->is_changed) {
                changed[member] = storage->bytes;
            }
        }
        if (is_pickle_changed) {
            changed[folder_ + "data.pkl"] = pickle;
        }
        constexpr std::size_t torch_alignment = 64;
        return changed.empty() ? archive_->bytes : archive_->with(changed, torch_alignment);
    }

private:
    struct Entry {
        const PickledValue* value = nullptr;
        const PickledValue* dictionary = nullptr;  ///< Null for the root, as `key` is.
        const PickledValue* key = nullptr;
        std::shared_ptr<Storage> decoded;  ///< Its values, if they are stored as text.
        std::shared_ptr<Storage> copy;     ///< Its values, if they are shared.
    };

    static constexpr std::size_t longest_key = 400;

    static std::string storage_key(const PickledValue& storage) {
        return std::string(storage.argument(2).text.substr(0, longest_key));
    }

    /// WHAM numbers its people, with Python's integers or NumPy's.
    std::string text_of_key(const PickledValue& key) {
        const std::optional<PickledArray> scalar = array_of(key);
        if (key.kind == PickledValue::Kind::number || (scalar && scalar->type.name.find_first_of("iu") == 1)) {
            return number_text(number_in(key, place_));
        }
        return std::string(key.text.substr(0, longest_key));
    }

    void add_entries(const std::string& key, const Entry& entry) {
        if (++key_count_ > limits::array_keys) {
            pickle_.refuse_past_limit("it has over " + std::to_string(limits::array_keys) + " keys");
        }
        const PickledValue& value = *entry.value;
        if (!is_dictionary(value) && value.kind != PickledValue::Kind::none) {
            entries_.insert_or_assign(key, entry);
        }
        for (std::size_t item = 0; is_dictionary(value) && item < value.items.size(); item += 2) {
            const std::string inner = (entry.key == nullptr ? "" : key + key_separator) + text_of_key(value[item]);
            add_entries(inner.substr(0, longest_key), {unwrapped(&value[item + 1]), &value, &value[item]});
        }
    }

    void spend(std::size_t bytes) {
        if (bytes > readable_bytes_) {
            pickle_.refuse_past_limit("its arrays repeat until they are over " + std::to_string(limits::pickle_growth) +
                                      " times the size of the file");
        }
        readable_bytes_ -= bytes;
    }

    NdArray view_of(const PickledArray& array, const std::string& name, std::shared_ptr<Storage>& decoded) {
        Arrangement arrangement{value_type(array.type.name, name), array.shape, array.strides};
        const PickledValue& values = *array.values;
        if (values.kind == PickledValue::Kind::text) {
            // Protocol 2 has no bytes, so Python 3 writes each as the character of that number.
            spend(values.text.size());
            decoded = std::make_shared<Storage>(Storage{latin1_from_utf8(values.text)});
            return {decoded, decoded->bytes, arrangement, name};
        }
        const std::string member = folder_ + "data/" + storage_key(values);
        if (values.kind == PickledValue::Kind::storage && members_.contains(member)) {
            if (!storages_.contains(member)) {
                storages_.emplace(member, std::make_shared<Storage>(Storage{archive_->read(member, budget_)}));
            }
            const std::string_view bytes = storages_[member]->bytes;
            arrangement.type.is_big_endian = is_big_endian_;
            return {storages_[member], bytes.substr(std::min(bytes.size(), array.first * arrangement.type.size)),
                    arrangement, name};
        }
        const std::string_view bytes = values.kind == PickledValue::Kind::bytes ? values.text : values.raw;
        if (bytes.data() == nullptr) {
            throw Error(name + ": its values are missing, or are written as text; save the file again" +
                        (archive_ ? "" : " with protocol 2 or later"));
        }
        return {file_, bytes, arrangement, name};
    }

    double number_in(const PickledValue& value, const std::string& name) {
        const std::optional<PickledArray> scalar = array_of(value);
        if (scalar && size_of(scalar->shape) == 1) {
            std::shared_ptr<Storage> decoded;
            return view_of(*scalar, name, decoded).at(0);
        }
        if (value.kind != PickledValue::Kind::number) {
            throw NothingToClean(name + ": it is not an array of numbers; save it as a NumPy array of float32");
        }
        return value.number;
    }

    /// A number of Python's, or a list of them, such as a rate or the lengths of the samples.
    NdArray plain_numbers(const PickledValue& value, const std::string& name) {
        if (value.kind != PickledValue::Kind::sequence) {
            return {{number_in(value, name)}, {}, name};
        }
        spend(value.items.size());
        std::vector<double> numbers;
        std::ranges::transform(value.items, std::back_inserter(numbers),
                               [&](const PickledValue* item) { return number_in(*item, name); });
        return {numbers, {numbers.size()}, name};
    }

    /// The values of a tensor go into `members`, as a storage of their own.
    std::string pickled_copy(const Entry& entry, std::map<std::string, std::string_view>& members) const {
        if (!entry.value->calls("._rebuild_tensor_v2")) {
            return pickled_array(*entry.value, entry.copy->bytes);
        }
        for (std::size_t number = storage_uses_.size();; ++number) {
            const std::string key = std::to_string(number);
            if (const std::string member = folder_ + "data/" + key;
                !members_.contains(member) && members.emplace(member, entry.copy->bytes).second) {
                return pickled_tensor(*entry.value, key);
            }
        }
    }

    std::shared_ptr<Storage> file_;
    std::string place_;
    Pickle pickle_;
    std::optional<ZipArchive> archive_;
    std::string folder_;
    std::size_t readable_bytes_;
    std::size_t budget_ = limits::file_bytes;
    std::size_t key_count_ = 0;
    bool is_big_endian_ = false;
    std::map<std::string, Entry> entries_;
    std::set<std::string> members_;
    std::map<std::string, int> storage_uses_;                   ///< By key.
    std::map<std::string, std::shared_ptr<Storage>> storages_;  ///< By member.
};

}  // namespace

std::unique_ptr<Container> open_pickle(std::string file, std::size_t start, const std::string& place) {
    return std::make_unique<PickleContainer>(std::move(file), start, place);
}

std::unique_ptr<Container> open_torch_archive(ZipArchive archive, const std::string& member) {
    std::size_t budget = limits::file_bytes;
    std::string pickle = archive.read(member, budget);
    const std::string place = archive.place;
    return std::make_unique<PickleContainer>(std::move(pickle), 0, place, std::move(archive),
                                             member.substr(0, member.rfind('/') + 1));
}

}  // namespace footplant::arrays
