using System.Collections.Generic;

namespace Rondel
{
    /// <summary>How a number field comes by its value.</summary>
    public sealed class Sheet
    {
        internal Sheet(double @base, double value, IReadOnlyList<Modifier> modifiers) => (Base, Value, Modifiers) = (@base, value, modifiers);

        public double Base { get; }
        public double Value { get; }
        public IReadOnlyList<Modifier> Modifiers { get; }
    }

    /// <summary>One term of one modifier.</summary>
    public sealed class Modifier
    {
        internal Modifier(World world, Native.Modifier line)
        {
            Holder = new Entity(world, line.Holder);
            Component = Calls.Text(line.Component);
            Term = Calls.Text(line.Term);
            Amount = line.Amount;
            Counts = line.Counts != 0;
        }

        public Entity Holder { get; }
        public string Component { get; }
        /// <summary>"add", "increase", "multiply", "set", or one that the stat declares.</summary>
        public string Term { get; }
        public double Amount { get; }
        /// <summary>False if a greater one has the same key.</summary>
        public bool Counts { get; }
    }
}
