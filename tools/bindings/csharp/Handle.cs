using System;

namespace Rondel
{
    /// <summary>An entity without its world, to store or to send. It stays the same across a save. All zero is null.</summary>
    public readonly struct Handle : IEquatable<Handle>
    {
        public Handle(uint slot, uint generation) => (Slot, Generation) = (slot, generation);

        public uint Slot { get; }
        public uint Generation { get; }

        internal long Bits => (long)Generation << 32 | Slot;

        internal static Handle FromBits(long bits) => new Handle((uint)bits, (uint)(bits >> 32));

        public static bool operator ==(Handle left, Handle right) => left.Equals(right);
        public static bool operator !=(Handle left, Handle right) => !left.Equals(right);

        public bool Equals(Handle other) => Slot == other.Slot && Generation == other.Generation;
        public override bool Equals(object? obj) => obj is Handle other && Equals(other);
        public override int GetHashCode() => HashCode.Combine(Slot, Generation);
        public override string ToString() => $"{Slot}:{Generation}";
    }
}
