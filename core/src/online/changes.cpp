// What differs between two `WireState`s, as bytes. After the time, the generator and the number of pages comes each
// column that has changed: its key, and then a *change* for each slot that differs. A change starts with one number,
// which says how many slots it skips and which form it has.

#include <algorithm>
#include <rondel/core/error.hpp>

#include "format.hpp"
#include "online/wire_state.hpp"

namespace rondel::detail {
namespace {

enum class ChangeForm : std::uint8_t {
  end,      // Of the column.
  removal,  // Of as many slots as the next number says.
  repeat,   // That many slots get the fact that was given last.
  step,     // The word is the last one plus this.
  whole,    // It is a double, with this whole value.
  single,   // It is a double that a float holds.
  word,
  value,
};
constexpr unsigned formBits = 3;

using FactKind = FactKey::Kind;

bool hasName(FactKind kind) { return kind >= FactKind::priority; }

/// Writes the changes of one column.
class ChangeWriter {
 public:
  ChangeWriter(ByteWriter& out, const FactKey& key) : out_(&out), key_(&key) {}

  [[nodiscard]] bool isFor(const FactKey& key) const { return &key == key_; }
  void finish() {
    endRun();
    if (hasBegun_) out_->number(0);
  }

  void compare(const FactPage& before, const FactPage& after) {
    forSlots(after.page, before.present | after.present, [&](std::uint32_t slot) {
      const std::uint64_t word = after.words[placeOf(slot)];
      if ((after.present & bitOf(slot)) == 0) return addToRun(ChangeForm::removal, slot);
      if ((before.present & bitOf(slot)) != 0 && before.words[placeOf(slot)] == word) return;
      if (last_ == word) return addToRun(ChangeForm::repeat, slot);
      if (after.values.empty()) return writeWord(slot, word);
      begin(ChangeForm::value, slot);
      out_->value(after.values[placeOf(slot)]);
      last_ = word;
    });
  }

 private:
  void begin(ChangeForm form, std::uint32_t slot) {
    endRun();
    if (!std::exchange(hasBegun_, true)) {
      out_->number(static_cast<std::uint64_t>(key_->kind) + 1);
      if (key_->kind >= FactKind::component) out_->number(key_->component);
      if (key_->isOfField()) out_->number(key_->field);
      if (hasName(key_->kind)) out_->text(key_->name.view());
    }
    out_->number(std::uint64_t{slot - nextSlot_} << formBits | static_cast<std::uint64_t>(form));
    nextSlot_ = slot + 1;
  }

  void addToRun(ChangeForm form, std::uint32_t slot) {
    if (runSize_ == 0 || runSize_ == pageSize || form != runForm_ || slot != nextSlot_) begin(form, slot);
    runForm_ = form;
    nextSlot_ = slot + 1;
    ++runSize_;
  }
  void endRun() {
    if (runSize_ != 0) out_->number(std::exchange(runSize_, 0) - 1);
  }

  void writeWord(std::uint32_t slot, std::uint64_t word) {
    const std::uint64_t step = zigzag(word - std::exchange(last_, word).value_or(0));
    const auto real = std::bit_cast<double>(word);
    const bool isSmall = std::abs(real) < 0x1p27;
    if (isSmall && digestOf(static_cast<std::int32_t>(real)) == word) {
      begin(ChangeForm::whole, slot);
      out_->number(zigzag(static_cast<std::uint64_t>(static_cast<std::int64_t>(real))));
    } else if (isSmall && digestOf(static_cast<float>(real)) == word) {
      begin(ChangeForm::single, slot);
      out_->fixed(std::bit_cast<std::uint32_t>(static_cast<float>(real)), sizeof(float));
    } else if (step >> 49U == 0) {
      begin(ChangeForm::step, slot);
      out_->number(step);
    } else {
      begin(ChangeForm::word, slot);
      out_->fixed(word);
    }
  }

  ByteWriter* out_;
  const FactKey* key_;
  bool hasBegun_ = false;
  std::uint32_t nextSlot_ = 0;
  std::optional<std::uint64_t> last_;
  ChangeForm runForm_ = ChangeForm::end;
  std::uint32_t runSize_ = 0;
};

/// Counts what a state takes, and the world that is made from it.
class MemoryBudget {
 public:
  explicit MemoryBudget(std::size_t most) : most_(most) {}

  void spend(std::uint64_t bytes) {
    spent_ += bytes;
    if (spent_ > most_)
      throw Error(formatted("this packet is too large: its state would take more than the limit of {} bytes", most_));
  }
  void spend(const FactKey& key, const FactPage& page, const Agreement& agreement) {
    constexpr std::size_t perEntity = 256;
    const bool isComponent = key.kind == FactKind::component || key.kind == FactKind::covered;
    spend(sizeof(FactPage) + page.values.size() * sizeof(Value) + key.name.view().size() +
          (isComponent ? pageSize * agreement.components[key.component]->size : 0) +
          (key.kind == FactKind::birth ? pageSize * perEntity : 0));
    for (const std::size_t bytes : page.valueBytes) spend(bytes);
  }

 private:
  std::size_t most_;
  std::uint64_t spent_ = 0;
};

/// Makes one column from its earlier form and its changes.
class ChangeReader {
 public:
  ChangeReader(ByteReader& in, const FactKey& key, const FactColumn& earlier, const Agreement& agreement,
               MemoryBudget& budget)
      : in_(&in), earlier_(earlier), holdsValues_(key.holdsValues(agreement)), budget_(&budget) {
    if (!key.isOfField()) return;
    field_ = &agreement.components[key.component]->fields[key.field];
    trial_.emplace(agreement.components[key.component]);
  }

  FactColumn read(std::uint64_t slotCount) {
    for (std::uint64_t slot = 0;;) {
      const std::uint64_t head = in_->number();
      const auto form = static_cast<ChangeForm>(head & ((1U << formBits) - 1));
      if (form == ChangeForm::end) break;
      const bool isRun = form == ChangeForm::removal || form == ChangeForm::repeat;
      if (!isRun) readFact(form);
      if (form == ChangeForm::repeat && !hasFact_) in_->fail("it repeats a fact that it has not given");
      slot += head >> formBits;
      const std::uint64_t end = slot + 1 + (isRun ? in_->number(pageSize - 1) : 0);
      if (end > slotCount) in_->fail("it names a slot past its last page");
      for (; slot < end; ++slot) set(static_cast<std::uint32_t>(slot), form != ChangeForm::removal);
    }
    close();
    made_.insert(made_.end(), earlier_.begin(), earlier_.end());
    std::erase_if(made_, [](const auto& page) { return page->present == 0; });
    return std::move(made_);
  }

 private:
  void readFact(ChangeForm form) {
    if (holdsValues_ != (form == ChangeForm::value)) in_->fail("a change does not suit its column");
    if (form == ChangeForm::step) word_ += unzigzag(in_->number());
    if (form == ChangeForm::word) word_ = in_->fixed();
    if (form == ChangeForm::whole)
      word_ = digestOf(static_cast<double>(static_cast<std::int64_t>(unzigzag(in_->number()))));
    if (form == ChangeForm::single)
      word_ = digestOf(std::bit_cast<float>(static_cast<std::uint32_t>(in_->fixed(sizeof(float)))));
    const std::size_t before = in_->valueBytes();
    if (form == ChangeForm::value) value_ = in_->value();
    valueBytes_ = in_->valueBytes() - before;
    hasFact_ = true;
    try {
      checkFact();
    } catch (const Error& error) {
      in_->fail(error.what());
    }
  }

  /// Throws `Error` unless its field can hold it. It gives a value its word.
  void checkFact() {
    if (!trial_) {
      if (holdsValues_) word_ = Name(value_.as<std::string_view>()).hash();
      return;
    }
    std::byte* member = static_cast<std::byte*>(trial_->data()) + field_->offset;
    if (holdsValues_) {
      field_->write(trial_->data(), value_);
      word_ = digestAt(*field_->type, member);
    } else if (!setWord(*field_->type, member, word_)) {
      throw Error(formatted("{}.{} cannot hold its value", trial_->type()->name.view(), field_->name.view()));
    }
  }

  void set(std::uint32_t slot, bool isThere) {
    if (open_ == nullptr || open_->page != pageOf(slot)) open(pageOf(slot));
    open_->present = isThere ? open_->present | bitOf(slot) : open_->present & ~bitOf(slot);
    open_->words[placeOf(slot)] = isThere ? word_ : 0;
    if (!holdsValues_) return;
    open_->values[placeOf(slot)] = isThere ? value_ : Value();
    open_->valueBytes[placeOf(slot)] = isThere ? valueBytes_ : 0;
  }

  void close() {
    if (open_ == nullptr || open_->present == 0) return;
    if (areAllEqual(std::as_bytes(std::span(open_->words)).data(), 8, 8, open_->present))
      open_->commonWord = open_->words[firstPlace(open_->present)];
  }

  void open(std::uint32_t page) {
    close();
    for (; !earlier_.empty() && earlier_.front()->page < page; earlier_ = earlier_.subspan(1))
      made_.push_back(earlier_.front());
    const bool isKnown = !earlier_.empty() && earlier_.front()->page == page;
    const auto fresh = std::make_shared<FactPage>(isKnown ? *earlier_.front() : FactPage{page});
    if (isKnown) earlier_ = earlier_.subspan(1);
    fresh->commonWord.reset();
    fresh->values.resize(holdsValues_ ? pageSize : 0);
    fresh->valueBytes.resize(fresh->values.size());
    if (!isKnown) budget_->spend(sizeof(FactPage) + fresh->values.size() * sizeof(Value));
    open_ = fresh.get();
    made_.push_back(fresh);
  }

  ByteReader* in_;
  std::span<const std::shared_ptr<const FactPage>> earlier_;
  bool holdsValues_;
  MemoryBudget* budget_;
  FactColumn made_;
  FactPage* open_ = nullptr;
  /// For a field: that, and a component to try its values in.
  const Field* field_ = nullptr;
  std::optional<Instance> trial_;
  /// The fact that was given last.
  bool hasFact_ = false;
  std::uint64_t word_ = 0;
  Value value_;
  std::size_t valueBytes_ = 0;
};

FactKey readKey(ByteReader& in, FactKind kind, const Agreement& agreement) {
  FactKey key{kind};
  if (key.kind < FactKind::component) return key;
  key.component = in.smallNumber();
  if (key.component >= agreement.components.size()) in.fail("it names a component that there is not");
  if (key.isOfField()) {
    key.field = in.smallNumber();
    if (key.field >= agreement.components[key.component]->fields.size()) in.fail("it names a field that there is not");
  }
  if (hasName(key.kind)) key.name = in.text();
  return key;
}

}  // namespace

void writeChanges(ByteWriter& out, const WireState& from, const WireState& to) {
  out.fixed(digestOf(to.time));
  out.number(std::uint64_t{to.pageCount} << 1U | (to.randomState ? 1U : 0U));
  if (to.randomState) out.fixed(*to.randomState);
  const FactKey none;
  ChangeWriter writer(out, none);
  forUnsharedPages(from, to, [&](const FactKey& key, const FactPage& before, const FactPage& after) {
    if (!writer.isFor(key)) std::exchange(writer, {out, key}).finish();
    writer.compare(before, after);
  });
  writer.finish();
  out.number(0);
}

WireState readChanges(ByteReader& in, const WireState& from, const Agreement& agreement, std::size_t mostMemory) {
  constexpr std::uint64_t perPage = 4096;
  WireState state{.time = std::bit_cast<double>(in.fixed())};
  const std::uint64_t pages = in.number(std::uint64_t{pageOf(0xffff'ffff)} << 1U | 1U);
  state.pageCount = static_cast<std::uint32_t>(pages >> 1U);
  if ((pages & 1U) != 0) state.randomState = in.fixed();
  MemoryBudget whole(mostMemory);
  whole.spend(state.pageCount * perPage);
  MemoryBudget added(mostMemory);
  state.columns = from.columns;
  FactKey last;
  for (bool isFirst = true;; isFirst = false) {
    const std::uint64_t kind = in.number(static_cast<std::uint64_t>(FactKind::note) + 1);
    if (kind == 0) break;
    const FactKey key = readKey(in, static_cast<FactKind>(kind - 1), agreement);
    if (!isFirst && !(last < key)) in.fail("its columns are out of order");
    FactColumn& column = state.columns[last = key];
    column = ChangeReader(in, key, column, agreement, added)
                 .read(std::uint64_t{std::max(state.pageCount, from.pageCount)} * pageSize);
    if (column.empty()) state.columns.erase(key);
  }
  for (const auto& [key, column] : state.columns) {
    if (column.back()->page >= state.pageCount) in.fail("it leaves something past its last page");
    for (const auto& page : column) whole.spend(key, *page, agreement);
  }
  return state;
}

}  // namespace rondel::detail
