#include <rondel/prefabs/detail/script.hpp>
#include <utility>

#include "letters.hpp"
#include "library/loader.hpp"
#include "rules/compile/checker.hpp"
#include "rules/vm/convert.hpp"

namespace rondel::detail {
namespace {

/// Makes a step's code one outermost call, though each dispatch in it is outermost too.
class OutermostCall {
 public:
  OutermostCall(WorldView& world, Evidence* evidence)
      : world_(&world),
        scratch_(&lang::threadScratch()),
        mark_(scratch_->arena.mark()),
        outer_(std::exchange(scratch_->evidence, evidence)) {
    world.holdsWork = true;
    world.explainers += evidence != nullptr ? 1 : 0;
  }
  OutermostCall(const OutermostCall&) = delete;
  OutermostCall& operator=(const OutermostCall&) = delete;
  ~OutermostCall() {
    world_->explainers -= std::exchange(scratch_->evidence, outer_) != nullptr ? 1 : 0;
    world_->holdsWork = false;
    world_->work = 0;
    scratch_->arena.release(mark_);
    if (mark_.total == 0) scratch_->arena.trim();
  }

 private:
  WorldView* world_;
  lang::Scratch* scratch_;
  lang::Arena::Mark mark_;
  Evidence* outer_;
};

}  // namespace

Value Script::Code::run(World& world, std::span<const Value> arguments, Evidence* evidence) const {
  Frame frame{.world = &viewOf(world)};
  const OutermostCall call(*frame.world, evidence);
  lang::Arena& arena = lang::threadScratch().arena;
  const lang::Program& program = function->program;
  lang::Cell* cells = arena.take(program.cells);
  cells[lang::resultCell] = {};
  for (std::size_t index = 0; index < arguments.size(); ++index)
    cells[1 + index] = fromValue(arguments[index], known(function->parameters[index].type), arena);
  runFrom((evidence != nullptr || world.tracing() ? program.traced : program.plain).data(), cells, frame);
  return toValue(cells[lang::resultCell], known(function->result), arena);
}

Value evaluate(const Library& library, std::string_view expression, const std::string& origin) {
  const auto source = std::make_shared<const Source>(origin, validUtf8(expression));
  JsonTree text(source->text(), {source.get(), 0});
  text.spelling = Document::Spelling::bare;
  DocumentBuilder builder({});
  builder.add(text);
  const std::unique_ptr<Document> document = builder.finish();

  Report report;
  const Names none;
  std::vector<lang::PrefabNeed> needs;
  const lang::Context context{.reader = Reader(report),
                              .registry = &library.registry(),
                              .prefabs = &none,
                              .needs = &needs,
                              .parameters = &dataOf(library).parameters};
  const auto function = std::make_shared<lang::Function>();
  lang::Checker(context, function->program, "in this expression")
      .step(*function, {&none}, nullptr, {}, Json(*document).begin(), lang::Checker::Wants::anything);
  report.finish();
  World world(library.registry());
  library.setUpWorld(world);
  return Script::Code{function}.run(world, {});
}

}  // namespace rondel::detail
