using System;
using static Rondel.Calls;

namespace Rondel
{
    /// <summary>Whose events something hears, or whose stat it modifies, as seen from its holder.</summary>
    public enum Scope { Self, Parent, Children, Any, Siblings }

    /// <summary>A running dispatch, as a handler or a listener sees it. It is good only until that returns.</summary>
    public readonly unsafe struct Event
    {
        private readonly ParameterCache names;
        private readonly Native.Event running;

        internal Event(ParameterCache names, in Native.Event running)
        {
            this.names = names;
            this.running = running;
        }

        public World World => names.World;
        /// <summary>The entity that has the handler or the listener.</summary>
        public Entity Self => new Entity(World, running.Self);
        /// <summary>The entity that it was dispatched on.</summary>
        public Entity Subject => new Entity(World, running.Subject);

        public Value this[Parameter parameter]
        {
            get => Read(parameter.Id);
            set => Write(parameter.Id, value);
        }

        /// <summary>One of its values by name: <c>hit["amount"]</c>.</summary>
        public Value this[string name]
        {
            get => Read(names.IdOf(name));
            set => Write(names.IdOf(name), value);
        }

        /// <summary>Later handlers are then skipped, but for those that run always.</summary>
        public void Stop() => Check(Native.rondelStopEvent(running));

        private Value Read(ulong parameter)
        {
            Native.Value value;
            Check(Native.rondelEventRead(running, parameter, &value));
            return Value.From(value, World);
        }

        private void Write(ulong parameter, in Value value)
        {
            var scratch = new Scratch();
            try { Check(Native.rondelEventWrite(running, parameter, value.ToNative(World, ref scratch))); }
            finally { scratch.Free(); }
        }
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
