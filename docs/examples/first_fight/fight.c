#include <inttypes.h>
#include <rondel/rondel.h>
#include <stdio.h>
#include <stdlib.h>

static void must(bool succeeded) {
  if (succeeded) return;
  fprintf(stderr, "%s\n", rondelError());
  abort();
}

static const char* showHit(RondelEvent hit, void* dealt) {
  const char* name;
  RondelValue lost;
  if (!rondelPrefabName(hit.world, hit.subject, &name) || !rondelEventRead(hit, *(RondelParameter*)dealt, &lost))
    return rondelError();
  printf("%s loses %g\n", name, lost.as.number);
  return NULL;
}

int main(void) {
  const char* paths[] = {"units.json"};
  RondelLibrary library;
  must(rondelLoadLibrary(paths, 1, NULL, &library));

  RondelPrefab knightPrefab, orcPrefab, poison;
  RondelKeyword attack, damaged;
  RondelParameter target, dealt;
  must(rondelFindPrefab(library, "knight", &knightPrefab) && rondelFindPrefab(library, "orc", &orcPrefab) &&
       rondelFindPrefab(library, "poison", &poison));
  must(rondelFindKeyword(library, "attack", &attack) && rondelFindParameter(library, "attack.target", &target));
  must(rondelFindKeyword(library, "damaged", &damaged) && rondelFindParameter(library, "damaged.dealt", &dealt));

  RondelWorld world;
  RondelEntity everyone, knight, orc;
  must(rondelCreateWorld(library, &(RondelWorldOptions){.seed = 7}, &world));
  must(rondelWorldEntity(world, &everyone));
  const RondelListenerOptions afterLife = {.priority = -1, .of = RONDEL_OF_ANY};
  must(rondelListen(world, everyone, damaged, showHit, &dealt, &afterLife, NULL));

  must(rondelSpawn(world, knightPrefab, NULL, &knight) && rondelSpawn(world, orcPrefab, NULL, &orc));
  must(rondelApply(world, knight, poison, orc, NULL));
  while (rondelIsAlive(world, orc)) {
    must(rondelDispatch(world, orc, attack, &(RondelArgument){target, rondelEntity(knight)}, 1, NULL));
    must(rondelDispatch(world, knight, attack, &(RondelArgument){target, rondelEntity(orc)}, 1, NULL));
    must(rondelAdvance(world, 1));
  }

  uint64_t hash;
  must(rondelHash(world, &hash));
  printf("%016" PRIx64 "\n", hash);
  must(rondelFreeWorld(world) && rondelFreeLibrary(library));
  return 0;
}
