#include <inttypes.h>
#include <rondel/rondel.h>
#include <stdio.h>
#include <stdlib.h>

static void must(bool succeeded) {
  if (succeeded) return;
  fprintf(stderr, "%s\n", rondelError());
  abort();
}

typedef struct Ward {
  double charge;
} Ward;

static const char* soak(void* component, const RondelEvent* hit, void* amount) {
  Ward* ward = component;
  RondelValue points;
  if (!rondelEventRead(*hit, *(RondelParameter*)amount, &points)) return rondelError();
  const double soaked = ward->charge < points.as.number / 2 ? ward->charge : points.as.number / 2;
  ward->charge -= soaked;
  points.as.number -= soaked;
  return rondelEventWrite(*hit, *(RondelParameter*)amount, points) ? NULL : rondelError();
}

static const char* recharge(void* component, const RondelEvent* tick, void* context) {
  (void)tick, (void)context;
  ((Ward*)component)->charge += 1;
  return NULL;
}

static const char* harden(const void* component, const RondelModifying* stat, void* context) {
  (void)context;
  return rondelAddTerm(stat->world, "add", ((const Ward*)component)->charge / 20) ? NULL : rondelError();
}

int main(void) {
  RondelParameter amount;
  const RondelFieldSpec charge = {.name = "charge",
                                  .type = RONDEL_TYPE_NUMBER,
                                  .offset = offsetof(Ward, charge),
                                  .initial = rondelNumber(20),
                                  .min = rondelNumber(0)};
  const RondelHandlerSpec handlers[] = {{.keyword = "damaged", .run = soak, .context = &amount, .priority = 300},
                                        {.run = recharge, .every = 1}};
  const RondelModifierSpec modifier = {.stat = "Armor.reduction", .run = harden};
  const RondelComponentSpec ward = {.name = "Ward",
                                    .size = sizeof(Ward),
                                    .fields = &charge,
                                    .fieldCount = 1,
                                    .handlers = handlers,
                                    .handlerCount = 2,
                                    .modifiers = &modifier,
                                    .modifierCount = 1};

  const char* paths[] = {"units.json"};
  RondelLibrary library;
  must(rondelLoadLibrary(paths, 1, &(RondelLoadOptions){.components = &ward, .componentCount = 1}, &library));
  must(rondelFindParameter(library, "damaged.amount", &amount));

  RondelPrefab prefab;
  RondelKeyword damaged;
  RondelWorld world;
  RondelEntity mage;
  uint64_t hash;
  must(rondelFindPrefab(library, "mage", &prefab) && rondelFindKeyword(library, "damaged", &damaged));
  must(rondelCreateWorld(library, NULL, &world) && rondelSpawn(world, prefab, NULL, &mage));
  must(rondelDispatch(world, mage, damaged, &(RondelArgument){amount, rondelNumber(40)}, 1, NULL));
  must(rondelAdvance(world, 2) && rondelHash(world, &hash));
  printf("%016" PRIx64 "\n", hash);
  must(rondelFreeWorld(world) && rondelFreeLibrary(library));
  return 0;
}
