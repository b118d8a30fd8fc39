using System;
using System.Runtime.CompilerServices;
using static Rondel.Calls;

namespace Rondel
{
    /// <summary>How a dispatch ended.</summary>
    public unsafe struct Outcome
    {
        /// <summary>It has room for so many arguments, which the library reads and writes in place. One more would make it slow to copy.</summary>
        internal const int Few = 4;

        private readonly World world;
        private FewEntries few;
        private IntPtr stoppedBy;
        /// <summary>What is not in <see cref="few"/>: null, the one result that is text, or an <see cref="Argument"/> for every result.</summary>
        private object? copied;

        internal Outcome(World world)
        {
            this = default;
            this.world = world;
        }

        public readonly bool Stopped => stoppedBy != IntPtr.Zero;
        /// <summary>The component that stopped it, "listener", or empty.</summary>
        public readonly string StoppedBy => Text(stoppedBy);

        /// <summary>What the handlers left in a parameter, which must have been among the arguments.</summary>
        public readonly Value this[Parameter parameter]
        {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get
            {
                ulong id = parameter.Id;
                fixed (Native.Entry* entries = &few.First)
                {
                    for (int index = 0; index < Few && id != 0; index++)
                    {
                        if (entries[index].Id == id && entries[index].Value.Kind == ValueKind.Number) return new Value(ValueKind.Number, entries[index].Value.Bits);
                    }
                }
                return OtherResult(parameter);
            }
        }

        internal void SendFew(Handle target, ulong keyword, bool queues, int size, in Argument first, in Argument second, in Argument third, in Argument fourth)
        {
            var scratch = new Scratch();
            try
            {
                fixed (Native.Entry* entries = &few.First)
                {
                    first.ToNative(world, ref scratch, entries);
                    if (size > 1) second.ToNative(world, ref scratch, entries + 1);
                    if (size > 2) third.ToNative(world, ref scratch, entries + 2);
                    if (size > 3) fourth.ToNative(world, ref scratch, entries + 3);
                    Send(target, keyword, queues, entries, size);
                    for (int index = 0; index < size && !queues; index++)
                    {
                        if (entries[index].Value.IsPlain) continue;
                        if (copied == null && entries[index].Value.Kind == ValueKind.Text) copied = Text(entries[index].Value.Pointer);
                        else if (!(copied is Argument[])) CopyAll(new[] { first, second, third, fourth }, entries, size);
                    }
                }
            }
            finally { scratch.Free(); }
        }

        internal void SendMany(Handle target, ulong keyword, bool queues, Argument[] arguments)
        {
            var scratch = new Scratch();
            try
            {
                Native.Entry* entries = scratch.Array<Native.Entry>(arguments.Length);
                for (int index = 0; index < arguments.Length; index++) arguments[index].ToNative(world, ref scratch, entries + index);
                Send(target, keyword, queues, entries, arguments.Length);
                if (!queues && arguments.Length != 0) CopyAll(arguments, entries, arguments.Length);
            }
            finally { scratch.Free(); }
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private void Send(Handle target, ulong keyword, bool queues, Native.Entry* entries, int size)
        {
            IntPtr stopper = IntPtr.Zero;
            Check(queues
                ? Native.rondelQueue(world.LiveId, target, keyword, entries, (nuint)size)
                : Native.rondelDispatch(world.LiveId, target, keyword, entries, (nuint)size, &stopper));
            stoppedBy = stopper;
        }

        private void CopyAll(Argument[] given, Native.Entry* entries, int size)
        {
            var results = new Argument[size];
            for (int index = 0; index < size; index++) results[index] = given[index].Parameter.Is(Value.From(entries[index].Value, world));
            copied = results;
        }

        private readonly Value OtherResult(Parameter parameter)
        {
            foreach (Argument result in copied as Argument[] ?? Array.Empty<Argument>())
            {
                if (result.Parameter.Id == parameter.Id) return result.Value;
            }
            fixed (Native.Entry* entries = &few.First)
            {
                for (int index = 0; index < Few && parameter.Id != 0; index++)
                {
                    if (entries[index].Id == parameter.Id) return entries[index].Value.IsPlain ? Value.From(entries[index].Value, world) : (string?)copied;
                }
            }
            throw new ArgumentException("To get a parameter's result, list it in the call of Dispatch.", nameof(parameter));
        }

#pragma warning disable CS0649 // They are reached through the address of the first.
        private struct FewEntries { public Native.Entry First, Second, Third, Fourth; }
#pragma warning restore CS0649
    }
}
