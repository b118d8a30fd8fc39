using System;
using Rondel;

using var library = Library.Load(new LoadOptions().Add<Ward>(), "units.json");
Keyword damaged = library.Keyword("damaged");
Parameter amount = library.Parameter("damaged.amount"), dealt = library.Parameter("damaged.dealt");

using var world = new World(library);
Entity mage = world.Spawn(library.Prefab("mage"));
double Hit() => mage.Dispatch(damaged, amount.Is(40), dealt)[dealt].Number;
Console.WriteLine($"It would deal {world.Preview(Hit)}, deals {Hit()}, and leaves a charge of {mage.Read<Ward>().Charge}");
world.Advance(2);

if (library.FilesChanged())
{
    try
    {
        library.Reload();
        world.Refresh();
    }
    catch (RondelException mistakes)
    {
        foreach (Diagnostic one in mistakes.Diagnostics) Console.WriteLine($"{one.File}, line {one.Line}: {one.Message}");
    }
}
Console.WriteLine($"{world.Hash():x16}");

struct Ward : IComponent<Ward>
{
    public double Charge;

    void Soak(Event hit)
    {
        double soaked = Math.Min(Charge, hit["amount"].Number / 2);
        Charge -= soaked;
        hit["amount"] = hit["amount"].Number - soaked;
    }

    public void Describe(Spec<Ward> spec)
    {
        spec.Field("charge", ref Charge, 20, new() { Min = 0 });
        spec.On("damaged", (ref Ward ward, Event hit) => ward.Soak(hit), priority: 300);
        spec.Every(1, (ref Ward ward, Entity holder) => ward.Charge += 1);
        spec.Modifier("Armor.reduction", (in Ward ward, Modifying stat) => stat.Add(ward.Charge / 20));
    }
}
