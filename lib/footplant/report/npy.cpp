#include "footplant/report/npy.h"

#include "footplant/io/arrays/npy_file.h"
#include "footplant/report/label_arrays.h"

namespace footplant {

std::string contacts_npy(const TakeResult& take) {
    const auto file = std::make_shared<arrays::Storage>(
        arrays::Storage{arrays::npy_of_zeros({static_cast<std::size_t>(take.frames), 2 * take.feet.size()})});
    arrays::NdArray array = arrays::array_in_npy(file, "");
    const std::vector<float> rows = contact_rows(take);
    for (std::size_t index = 0; index < rows.size(); ++index) {
        array.set(index, rows[index]);
    }
    return std::move(file->bytes);
}

std::vector<FootLabels> labels_from_npy(std::string_view bytes, const std::string& name, const TakeResult& take) {
    return labels_from_array(arrays::array_in_npy(std::string(bytes), name), take);
}

}  // namespace footplant
