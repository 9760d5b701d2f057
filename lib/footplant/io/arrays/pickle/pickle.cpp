#include "footplant/io/arrays/pickle/pickle.h"

#include <algorithm>

#include "footplant/io/limits.h"

namespace footplant::arrays {
namespace {

const PickledValue nothing;

}  // namespace

const PickledValue& PickledValue::operator[](std::size_t item) const {
    return item < items.size() ? *items[item] : nothing;
}

const PickledValue& PickledValue::argument(std::size_t item) const {
    return arguments != nullptr ? (*arguments)[item] : nothing;
}

const PickledValue& PickledValue::state_at(std::size_t item) const {
    return state != nullptr ? (*state)[item] : nothing;
}

const PickledValue& PickledValue::state_at(std::string_view key) const {
    constexpr std::size_t most_attributes = 16;
    for (std::size_t item = 0; item < 2 * most_attributes; item += 2) {
        if (state_at(item).text == key) {
            return state_at(item + 1);
        }
    }
    return nothing;
}

Pickle::Pickle(std::string_view file, std::size_t start, std::string place) : file_(file), place_(std::move(place)) {
    root_ = &read(start);
    std::size_t total = 0;
    count_uses(root_, 0, total);
}

void Pickle::count_uses(const PickledValue* value, int depth, std::size_t& total) {
    if (value == nullptr) {
        return;
    }
    if (depth > limits::nesting) {
        refuse_past_limit("its values nest over " + std::to_string(limits::nesting) + " deep, or contain themselves");
    }
    if (++total > limits::pickle_values) {
        refuse_past_limit("it repeats its values over " + std::to_string(limits::pickle_values) + " times");
    }
    ++value->uses;
    count_uses(value->arguments, depth + 1, total);
    count_uses(value->state, depth + 1, total);
    for (const PickledValue* item : value->items) {
        count_uses(item, depth + 1, total);
    }
}

void Pickle::refuse_past_limit(const std::string& problem) const {
    throw UnreadablePickle(place_ + ": the pickle is past the limits: " + problem +
                           "; save only its arrays, with numpy.savez");
}

std::vector<const PickledValue*> Pickle::storages() const {
    std::vector<const PickledValue*> found;
    for (const PickledValue& value : values_) {
        if (value.kind == PickledValue::Kind::storage) {
            found.push_back(&value);
        }
    }
    return found;
}

std::string Pickle::spliced(std::vector<Splice> splices) const {
    constexpr std::size_t length_size = sizeof(std::uint64_t);
    std::map<const Splice*, std::size_t> growth;
    for (const Splice& splice : splices) {
        const auto after = std::ranges::lower_bound(frames_, splice.start, {}, &Splice::start);
        if (after != frames_.begin() && splice.end <= after[-1].end) {
            growth[&after[-1]] += splice.bytes.size() - (splice.end - splice.start);
        }
    }
    for (const auto& [frame, more] : growth) {
        const std::size_t body = frame->start + length_size;
        splices.push_back({frame->start, body, little_endian(frame->end - body + more, length_size)});
    }
    std::ranges::stable_sort(splices, {}, [](const Splice& splice) { return std::pair{splice.start, splice.end}; });
    std::string bytes;
    std::size_t copied = 0;
    for (const Splice& splice : splices) {
        bytes.append(file_.substr(copied, splice.start - copied)).append(splice.bytes);
        copied = splice.end;
    }
    return bytes.append(file_.substr(copied));
}

}  // namespace footplant::arrays
