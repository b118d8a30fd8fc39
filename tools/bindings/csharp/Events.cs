using System;
using static Rondel.Calls;

namespace Rondel
{
    /// <summary>Whose events a listener hears, as seen from its holder.</summary>
    public enum Scope { Self, Parent, Children, Any, Siblings }

    /// <summary>How a dispatch ended.</summary>
    public readonly struct Outcome
    {
        private readonly Argument[] arguments;
        private readonly IntPtr stoppedBy;

        internal Outcome(Argument[] arguments, IntPtr stoppedBy)
        {
            this.arguments = arguments;
            this.stoppedBy = stoppedBy;
        }

        public bool Stopped => stoppedBy != IntPtr.Zero;
        /// <summary>The component that stopped it, "listener", or empty.</summary>
        public string StoppedBy => Text(stoppedBy);

        /// <summary>What the handlers left in a parameter, which must have been among the arguments.</summary>
        public Value this[Parameter parameter]
        {
            get
            {
                foreach (ref Argument argument in arguments.AsSpan())
                {
                    if (argument.Parameter.Id == parameter.Id) return argument.Result;
                }
                throw new ArgumentException("To get a parameter's result, list it in the call of Dispatch.", nameof(parameter));
            }
        }
    }

    /// <summary>A running dispatch, as a listener sees it. It is good only until the listener returns.</summary>
    public readonly unsafe struct Event
    {
        private readonly World world;
        private readonly Native.Event running;

        internal Event(World world, Native.Event running)
        {
            this.world = world;
            this.running = running;
        }

        /// <summary>The listener's holder.</summary>
        public Entity Self => new Entity(world, running.Self);
        /// <summary>The entity that it was dispatched on.</summary>
        public Entity Subject => new Entity(world, running.Subject);

        public Value this[Parameter parameter]
        {
            get
            {
                Native.Value value;
                Check(Native.rondelEventRead(running, parameter.Id, &value));
                return Value.From(value, world);
            }
            set
            {
                var scratch = new Scratch();
                try { Check(Native.rondelEventWrite(running, parameter.Id, value.ToNative(world, ref scratch))); }
                finally { scratch.Free(); }
            }
        }

        /// <summary>Later handlers are then skipped, but for those that run always.</summary>
        public void Stop() => Check(Native.rondelStopEvent(running));
    }

    /// <summary>Dispose of it to stop listening. If you drop it, the listener lasts as long as its entity.</summary>
    public sealed class Listener : IDisposable
    {
        private readonly World world;
        private readonly Native.Listener token;

        internal Listener(World world, Native.Listener token)
        {
            this.world = world;
            this.token = token;
        }

        public void Dispose()
        {
            if (!world.IsDisposed) Check(Native.rondelUnlisten(world.LiveId, token));
        }
    }
}
