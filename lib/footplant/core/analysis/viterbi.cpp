#include "footplant/core/analysis/viterbi.h"

namespace footplant {
namespace {

constexpr double switch_cost = 0.008;  ///< For each point that lands or leaves.

/// Lets each state come from any other, at `cost` for each bit that differs. Returns where each now comes from.
std::array<std::uint8_t, 16> switch_states(std::array<double, 16>& totals, int states, double cost) {
    std::array<std::uint8_t, 16> origins{};
    std::iota(origins.begin(), origins.end(), 0);
    for (int bit = 1; bit < states; bit *= 2) {
        for (int state = 0; state < states; ++state) {
            if (totals[state ^ bit] + cost < totals[state]) {
                totals[state] = totals[state ^ bit] + cost;
                origins[state] = origins[state ^ bit];
            }
        }
    }
    return origins;
}

/// The cheapest states of `first` and the leg after it, given those of the others. Bits 0 and 1 of a state are the
/// toe and the heel of the one, and bits 2 and 3 those of the other.
void decode_pair(Stillness& stillness, int first, const std::vector<FootCosts>& costs, const Signal& unsupported,
                 double dt) {
    const int legs = std::min(2, count(costs) - first);
    const int states = 1 << (2 * legs);
    std::vector<std::array<std::uint8_t, 16>> origins(unsupported.size());
    std::array<double, 16> totals{};
    for (int i = 0; i < count(origins); ++i) {
        origins[i] = switch_states(totals, states, switch_cost / dt);
        bool others_support = false;
        for (int leg = 0; leg < count(costs); ++leg) {
            if (const int shift = 2 * (leg - first); shift >= 0 && shift < 2 * legs) {
                const double toe = costs[leg].toe[i];
                const double heel = costs[leg].heel[i];
                const std::array<double, 4> own = {0, toe, heel, toe + heel};
                for (int state = 0; state < states; ++state) {
                    totals[state] += own[state >> shift & 3];
                }
            } else {
                others_support = others_support || stillness[leg].either(i);
            }
        }
        totals[0] += others_support ? 0 : unsupported[i];
    }
    auto state = std::min_element(totals.begin(), totals.begin() + states) - totals.begin();
    for (int i = count(origins) - 1; i >= 0; state = origins[i--][state]) {
        for (int leg = 0; leg < legs; ++leg) {
            stillness[first + leg].toe[i] = state >> (2 * leg) & 1;
            stillness[first + leg].heel[i] = state >> (2 * leg + 1) & 1;
        }
    }
}

}  // namespace

Stillness cheapest_stillness(const std::vector<FootCosts>& costs, const Signal& unsupported, double dt) {
    const int size = count(unsupported);
    const int legs = count(costs);
    Stillness stillness(legs, {{Flags(size), Flags(size)}});
    // One pair is decoded exactly. More are each decoded alone, and then in turn against the rest.
    for (int pass = legs > 2 ? 0 : 1; pass < 2; ++pass) {
        for (int first = 0; first < legs; first += 2) {
            decode_pair(stillness, first, costs, pass == 0 ? Signal(size) : unsupported, dt);
        }
    }
    return stillness;
}

}  // namespace footplant
