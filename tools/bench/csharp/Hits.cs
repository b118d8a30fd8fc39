// The benchmark's hits, from C#. Its first line of input is a library, a number of units, and a hit's amount and targets,
// between tabs. Then it answers each line of "run" or "checksum" with a number.

using System;
using System.Globalization;
using System.Linq;
using Rondel;

CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
static int Whole(string text) => int.Parse(text, CultureInfo.InvariantCulture);

string[] job = (Console.ReadLine() ?? "").Split('\t');
using var library = Library.Load(job[0]);
using var world = new World(library);
Entity[] units = Enumerable.Range(0, Whole(job[1])).Select(_ => world.Spawn(library.Prefab("unit"))).ToArray();
double points = double.Parse(job[2], CultureInfo.InvariantCulture);
Entity[] targets = job[3..].Select(index => units[Whole(index)]).ToArray();
Keyword damaged = library.Keyword("damaged");
Parameter amount = library.Parameter("damaged.amount"), dealt = library.Parameter("damaged.dealt");
Field max = library.Field("Life.max"), health = library.Field("Life.health");

double HitEach()
{
    var arguments = new Argument[] { amount.Is(points), dealt };
    double sum = 0;
    foreach (Entity target in targets) sum += target.Dispatch(damaged, arguments)[dealt].Number;
    return sum;
}

double total = 0;
Console.WriteLine(total);
while (Console.ReadLine() is string order)
    Console.WriteLine(order == "run" ? total = HitEach() : total + units.Sum(unit => unit[max].Number - unit[health].Number));
