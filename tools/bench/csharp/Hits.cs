// The benchmark's hits, from C#. Its first line of input is a library, a number of units, and a hit's amount, source and
// targets, between tabs. Then it answers each line with a number: "checksum" with that, and "run" with the nanoseconds
// that the next volley took. A volley has one hit for each unit, and the shields are refilled before it.
// It fails if any volley after the first makes garbage.

using System;
using System.Diagnostics;
using System.Globalization;
using System.Linq;
using Rondel;

CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
static int Whole(string text) => int.Parse(text, CultureInfo.InvariantCulture);

string[] job = (Console.ReadLine() ?? "").Split('\t');
using var library = Library.Load(new LoadOptions().Add<Plate>(), job[0]);
using var world = new World(library);
Entity[] units = Enumerable.Range(0, Whole(job[1])).Select(_ => world.Spawn(library.Prefab("unit"))).ToArray();
double points = double.Parse(job[2], CultureInfo.InvariantCulture);
Entity attacker = units[Whole(job[3])];
Entity[][] volleys = job[4..].Select(index => units[Whole(index)]).Chunk(units.Length).ToArray();
Keyword damaged = library.Keyword("damaged");
Parameter amount = library.Parameter("damaged.amount"), dealt = library.Parameter("damaged.dealt");
Parameter source = library.Parameter("damaged.source");
Field shield = library.Field("Shield.value"), fullShield = library.Field("Shield.max");
Field max = library.Field("Life.max"), health = library.Field("Life.health");

double HitEach(Entity[] targets)
{
    double sum = 0;
    foreach (Entity target in targets) sum += target.Dispatch(damaged, amount.Is(points), dealt, source.Is(attacker))[dealt].Number;
    return sum;
}

double total = 0;
int runs = 0;

double TimeVolley()
{
    Array.ForEach(units, unit => unit[shield] = unit[fullShield]);
    long before = GC.GetAllocatedBytesForCurrentThread(), start = Stopwatch.GetTimestamp();
    total = HitEach(volleys[++runs % volleys.Length]);
    long end = Stopwatch.GetTimestamp(), garbage = GC.GetAllocatedBytesForCurrentThread() - before;
    if (garbage != 0 && runs > 1) throw new InvalidOperationException($"A volley made {garbage} bytes of garbage.");
    return (end - start) * 1e9 / Stopwatch.Frequency;
}

Console.WriteLine(total);
while (Console.ReadLine() is string order)
    Console.WriteLine(order == "run" ? TimeVolley() : total + units.Sum(unit => unit[max].Number - unit[health].Number));

/// <summary>Armor, in C#.</summary>
struct Plate : IComponent<Plate>
{
    public double Reduction;

    readonly void Deflect(Event hit)
    {
        if (!hit["piercing"].Flag) hit["amount"] = Math.Max(0, hit["amount"].Number - Reduction);
    }

    public void Describe(Spec<Plate> spec)
    {
        spec.Field("reduction", ref Reduction);
        spec.On("damaged", (ref Plate plate, Event hit) => plate.Deflect(hit), priority: 100);
    }
}
