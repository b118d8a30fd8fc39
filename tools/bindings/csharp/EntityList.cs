using System;
using System.Collections;
using System.Collections.Generic;
using static Rondel.Calls;

namespace Rondel
{
    /// <summary>
    /// Some entities, as they were when it was made. Making it and going over it with <c>foreach</c> makes no garbage, but
    /// for a list of more than 16 that is not as it was the last time.
    /// </summary>
    public unsafe struct EntityList : IReadOnlyList<Entity>
    {
        private const int Few = 16;

        private readonly World world;
        private readonly Handle[]? many;
        private fixed ulong few[Few];

        internal enum Of { Children, Effects, World }

        internal EntityList(World world, Of kind, Handle owner = default, IntPtr tag = default)
        {
            this = default;
            this.world = world;
            fixed (ulong* first = few) Count = Ask(kind, owner, tag, (Handle*)first, Few);
            if (Count <= Few) return;

            var scratch = new Scratch();
            try
            {
                var present = new Span<Handle>(scratch.Array<Handle>(Count), Count);
                fixed (Handle* first = present) Ask(kind, owner, tag, first, Count);
                ulong key = (ulong)kind << 32 | owner.Slot;
                if (!world.LongLists.TryGetValue(key, out many) || !present.SequenceEqual(many)) world.LongLists[key] = many = present.ToArray();
            }
            finally { scratch.Free(); }
        }

        public int Count { get; }

        public readonly Entity this[int index]
        {
            get
            {
                if ((uint)index >= (uint)Count) throw new ArgumentOutOfRangeException(nameof(index));
                ulong own = many == null ? few[index] : 0;
                return new Entity(world, many != null ? many[index] : *(Handle*)&own);
            }
        }

        public readonly Enumerator GetEnumerator() => new Enumerator(this);
        readonly IEnumerator<Entity> IEnumerable<Entity>.GetEnumerator() => GetEnumerator();
        readonly IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        private readonly int Ask(Of kind, Handle owner, IntPtr tag, Handle* into, int capacity)
        {
            nuint count;
            Check(kind == Of.Children ? Native.rondelChildren(world.LiveId, owner, into, (nuint)capacity, &count)
                : kind == Of.Effects ? Native.rondelEffects(world.LiveId, owner, tag, into, (nuint)capacity, &count)
                : Native.rondelEntities(world.LiveId, into, (nuint)capacity, &count));
            return (int)count;
        }

        public struct Enumerator : IEnumerator<Entity>
        {
            private readonly EntityList list;
            private int index;

            internal Enumerator(EntityList list) => (this.list, index) = (list, -1);

            public readonly Entity Current => list[index];
            readonly object IEnumerator.Current => Current;

            public bool MoveNext() => ++index < list.Count;
            public void Reset() => index = -1;
            public readonly void Dispose() { }
        }
    }
}
