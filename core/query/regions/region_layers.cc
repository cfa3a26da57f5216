#include "core/query/regions/region_layers.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/query/regions/regions.h"

namespace tracepivot {

RegionLayers::RegionLayers(std::span<const GroupingSpec> specs,
                           std::vector<std::shared_ptr<Grouping>> plain, Tuning tuning)
    : specs_(specs), plain_(std::move(plain)), tuning_(tuning), first_regions_{0} {
  for (const auto& grouping : plain_) {
    const auto count = static_cast<uint32_t>(grouping->selection()->regions()->all().size());
    first_regions_.push_back(first_regions_.back() + count);
  }
}

size_t RegionLayers::RoleOf(size_t place) const {
  const GroupingSpec& spec = specs_.front();
  if (place < spec.keys.size()) return 0;
  return spec.spread && place == spec.keys.size() ? 1 : 2;
}

std::vector<size_t> RegionLayers::PlacesOf(FixedKeys fixed) const {
  std::vector<size_t> places;
  for (size_t place = 0; place < keys_.size(); ++place) {
    const std::array is_fixed = {place < fixed.group_keys, fixed.spread, fixed.run};
    if (keys_[place] && is_fixed[RoleOf(place)]) places.push_back(place);
  }
  return places;
}

Steps RegionLayers::EvaluateKey(size_t place) {
  auto key = std::make_unique<RegionKey>();
  for (size_t side = 0; side < plain_.size(); ++side) {
    const ExprPtr expr = specs_[side].AllKeys()[place];
    Vector values;
    co_await plain_[side]->selection()->regions()->Evaluate(expr, tuning_, values);
    AtomKeys& by_region = key->of_sides.emplace_back(expr->meaning);
    by_region.meaning.type.is_real = values.is_real();
    by_region.values.assign(values.data(), values.data() + values.size());
    by_region.places.resize(values.size());
    std::iota(by_region.places.begin(), by_region.places.end(), 0);
  }
  std::vector<const AtomKeys*> sides;
  for (const AtomKeys& side : key->of_sides) sides.push_back(&side);
  key->values = std::make_unique<KeyLevel>(sides);
  KeyIndex ids;
  for (uint32_t region = 0; region < first_regions_.back(); ++region) {
    key->ids.push_back(ids.Insert(key->values->value(region).integer()));
  }
  keys_[place] = std::move(key);
  co_return Status();
}

void RegionLayers::Classify(Layer& layer) const {
  layer.class_of_region.assign(first_regions_.back(), 0);
  for (const size_t place : layer.places) {
    KeyIndex& classes = layer.classes.emplace_back();
    for (size_t region = 0; uint32_t& so_far : layer.class_of_region) {
      so_far = classes.Insert(KeyIndex::Pair(so_far, keys_[place]->ids[region++]));
    }
  }
}

Steps RegionLayers::Group(Layer& layer) {
  for (size_t side = 0; side < plain_.size(); ++side) {
    const std::shared_ptr<const RowSelection>& selection = plain_[side]->selection();
    const Regions& regions = *selection->regions();
    const auto classes =
        std::span(layer.class_of_region).subspan(first_regions_[side], regions.all().size());
    auto rows =
        std::make_unique<RowsByClass>(regions.CoverByClass(classes), layer.classes.back().size());
    co_await rows->Compute(*selection, tuning_);
    layer.groupings.push_back(
        std::make_shared<Grouping>(selection, plain_[side]->key_exprs(), tuning_, std::move(rows)));
    co_await layer.groupings.back()->Compute(specs_[side].aggregates);
  }
  co_return Status();
}

Steps RegionLayers::ComputeFinest() {
  const std::vector<ExprPtr> exprs = specs_.front().AllKeys();
  keys_.resize(exprs.size());
  for (size_t place = 0; place < exprs.size(); ++place) {
    if (IsAboutRegions(exprs[place])) co_await EvaluateKey(place);
  }
  finest_ = std::make_unique<Layer>(PlacesOf({specs_.front().keys.size(), true, true}));
  Classify(*finest_);
  co_await Group(*finest_);

  std::vector<uint32_t> region_of_class(finest_->classes.back().size());
  for (uint32_t region = 0; const uint32_t of_region : finest_->class_of_region) {
    region_of_class[of_region] = region++;
  }
  for (const auto& grouping : finest_->groupings) {
    const size_t first_atom = region_of_atom_.size();
    for (AtomId atom = 0; atom < grouping->atom_count(); ++atom) {
      region_of_atom_.push_back(region_of_class[grouping->ClassOf(atom)]);
    }
    for (const size_t place : finest_->places) {
      const KeyLevel& values = *keys_[place]->values;
      AtomKeys& by_atom = keys_[place]->by_atom.emplace_back(values.meaning());
      for (uint32_t region = 0; region < first_regions_.back(); ++region) {
        by_atom.values.push_back(values.value(region));
      }
      const auto regions = std::span(region_of_atom_).subspan(first_atom);
      by_atom.places.assign(regions.begin(), regions.end());
    }
  }
  co_return Status();
}

void RegionLayers::MergeSpreadValues(std::span<const AtomId> atoms) {
  RegionKey* key = keys_[specs_.front().keys.size()].get();
  if (key == nullptr || atoms.empty()) return;
  std::vector<bool> is_merged(key->ids.size());
  for (const AtomId atom : atoms) is_merged[key->ids[region_of_atom_[atom]]] = true;
  const uint32_t one_id = key->ids[region_of_atom_[atoms.front()]];
  for (uint32_t& id : key->ids) id = is_merged[id] ? one_id : id;
}

void RegionLayers::MapAtoms(Layer& layer) const {
  std::vector<uint32_t> classes(finest_->classes.back().size());
  for (size_t region = 0; region < first_regions_.back(); ++region) {
    classes[finest_->class_of_region[region]] = layer.class_of_region[region];
  }
  for (size_t side = 0; side < plain_.size(); ++side) {
    layer.atoms.push_back(layer.groupings[side]->AtomsHolding(finest(side), classes));
  }
}

Steps RegionLayers::ComputeOthers() {
  const size_t group_keys = specs_.front().keys.size();
  by_fixed_.resize(IndexOf({group_keys + 1}));
  for (size_t index = 0; index < by_fixed_.size(); ++index) {
    std::vector<size_t> places = PlacesOf({index / 4, (index & 2) != 0, (index & 1) != 0});
    const auto known = std::ranges::find(layers_, places, &Layer::places);
    if (known != layers_.end()) {
      by_fixed_[index] = known->get();
      continue;
    }
    Layer& layer = *layers_.emplace_back(std::make_unique<Layer>(std::move(places)));
    by_fixed_[index] = &layer;
    Classify(layer);
    if (layer.places.empty()) {
      layer.groupings = plain_;
    } else if (layer.class_of_region == finest_->class_of_region) {
      layer.groupings = finest_->groupings;
    } else {
      co_await Group(layer);
    }
    MapAtoms(layer);
  }
  co_return Status();
}

const AtomKeys& RegionLayers::KeysAt(size_t side, size_t place) const {
  if (keys_[place]) return keys_[place]->by_atom[side];
  const auto keys_of_rows_before = std::count(keys_.begin(), keys_.begin() + place, nullptr);
  return finest(side).keys()[static_cast<size_t>(keys_of_rows_before)];
}

std::vector<Cell> RegionLayers::ValuesOfRegions(size_t side, size_t place) const {
  std::vector<Cell> values;
  for (uint32_t region = first_regions_[side]; region < first_regions_[side + 1]; ++region) {
    values.push_back(keys_[place]->values->value(region));
  }
  return values;
}

uint32_t RegionLayers::ClassOf(const Layer& layer,
                               const std::array<std::optional<AtomId>, 3>& examples) const {
  uint32_t so_far = 0;
  for (size_t i = 0; i < layer.places.size() && so_far != kEmptyClass; ++i) {
    const std::optional<AtomId> example = examples[RoleOf(layer.places[i])];
    if (!example) return kEmptyClass;
    const uint32_t value = keys_[layer.places[i]]->ids[region_of_atom_[*example]];
    so_far = layer.classes[i].Find(KeyIndex::Pair(so_far, value));
  }
  return so_far;
}

}  // namespace tracepivot
