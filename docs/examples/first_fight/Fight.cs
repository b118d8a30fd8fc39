using System;
using Rondel;

using var library = Library.Load("units.json");
Keyword attack = library.Keyword("attack"), damaged = library.Keyword("damaged");
Parameter target = library.Parameter("attack.target"), dealt = library.Parameter("damaged.dealt");
Field health = library.Field("Life.health");

using var world = new World(library, seed: 7);
world.WorldEntity.Listen(damaged, hit => Console.WriteLine($"{hit.Subject.PrefabName} loses {hit[dealt]}"),
    priority: -1, of: Scope.Any);

Entity knight = world.Spawn(library.Prefab("knight"));
Entity orc = world.Spawn(library.Prefab("orc"));
knight.Apply(library.Prefab("poison"), source: orc);

Parameter total = library.Parameter("attack.dealt");
foreach (Chance way in world.Odds(() => knight.Dispatch(attack, target.Is(orc), total)[total].Number))
    Console.WriteLine($"The first blow deals {way.Value}, {100 * way.Probability} times in 100");

while (orc.IsAlive)
{
    orc.Dispatch(attack, target.Is(knight));
    knight.Dispatch(attack, target.Is(orc));
    world.Advance(1);
}
Console.WriteLine($"{world.Hash():x16}");
