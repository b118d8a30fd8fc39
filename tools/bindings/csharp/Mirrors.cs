using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using static Rondel.Calls;

namespace Rondel
{
    /// <summary>An event, as it was when all its handlers had run. It is told once, however often its frame is played.</summary>
    public sealed class Cue
    {
        private Cue(World world, Native.Cue given)
        {
            (Frame, Time, Subject) = (given.Frame, given.Time, new Entity(world, given.Subject));
            (Values, Stopped, Cancelled) = (Value.From(given.Values, world).Entries, given.Stopped != 0, given.Cancelled != 0);
        }

        /// <summary>Of the match. For a mirror, the number of the first packet that had it.</summary>
        public int Frame { get; }
        public double Time { get; }
        /// <summary>It may be gone by now.</summary>
        public Entity Subject { get; }
        public IReadOnlyDictionary<string, Value> Values { get; }
        public bool Stopped { get; }
        /// <summary>Whether it takes back an earlier cue with the same values, as that did not happen after all.</summary>
        public bool Cancelled { get; }

        /// <summary>Null if the event has no such value.</summary>
        public Value this[string name] => Values.TryGetValue(name, out Value value) ? value : default;
        public Value this[Parameter parameter] => this[parameter.Name.Substring(parameter.Name.LastIndexOf('.') + 1)];

        internal static unsafe Native.CueSpec Spec(World world, Keyword keyword, Action<Cue> function, bool waits)
        {
            Required(function, nameof(function));
            IntPtr context = Callbacks.Hold((cue, _) => function(new Cue(world, *(Native.Cue*)cue)));
            return new Native.CueSpec { Keyword = keyword.Id, Run = Callbacks.WithOne, Context = context, Release = Callbacks.Release, Waits = Flag(waits) };
        }
    }

    /// <summary>The server's end of a mirror, one for each client. It goes with its world, if it is not disposed of before.</summary>
    public sealed unsafe class Publisher : IDisposable
    {
        private readonly World world;
        private ulong id;

        /// <summary>
        /// An entity is sent only if <paramref name="sees"/> holds for it and for all its ancestors. The events of
        /// <paramref name="events"/> are sent too, for the client's cues.
        /// </summary>
        public Publisher(World world, Func<Entity, bool>? sees = null, params Keyword[] events)
        {
            ulong made, of = (this.world = world).LiveId;
            fixed (ulong* keywords = Array.ConvertAll(events, keyword => keyword.Id))
            {
                var options = new Native.PublisherOptions { Events = keywords, EventCount = (nuint)events.Length };
                if (sees != null)
                {
                    (options.Sees, options.Release) = (Callbacks.WithTwo, Callbacks.Release);
                    options.Context = Callbacks.Hold((entity, isSeen) => *(byte*)isSeen = Flag(sees(new Entity(world, *(Handle*)entity))));
                }
                Check(Native.rondelCreatePublisher(of, &options, &made));
            }
            id = made;
        }

        /// <summary>All that has changed since the last packet that was acknowledged, or else everything.</summary>
        public byte[] Packet()
        {
            Native.Bytes packet;
            Check(Native.rondelPacket(world.Live(id, this), &packet));
            return Bytes(packet);
        }

        /// <summary>Takes what <see cref="Mirror.Apply"/> gave.</summary>
        public void Acknowledge(ReadOnlySpan<byte> receipt)
        {
            fixed (byte* first = &MemoryMarshal.GetReference(receipt)) Check(Native.rondelAcknowledge(world.Live(id, this), first, (nuint)receipt.Length));
        }

        public void Dispose()
        {
            if (id != 0 && !world.IsDisposed) Check(Native.rondelFreePublisher(id));
            id = 0;
        }
    }

    /// <summary>The client's end. It goes with its world, if it is not disposed of before.</summary>
    public sealed unsafe class Mirror : IDisposable
    {
        private readonly World world;
        private ulong id;

        public Mirror(World world)
        {
            ulong made;
            Check(Native.rondelCreateMirror((this.world = world).LiveId, &made));
            id = made;
        }

        /// <summary>Gives the world the server's state, and returns a receipt to send back. A bad packet throws, and changes nothing.</summary>
        public byte[] Apply(ReadOnlySpan<byte> packet)
        {
            Native.Bytes receipt;
            fixed (byte* first = &MemoryMarshal.GetReference(packet)) Check(Native.rondelApplyPacket(world.Live(id, this), first, (nuint)packet.Length, &receipt));
            return Bytes(receipt);
        }

        /// <summary>Calls the function once for each such event that the publisher sends, at the end of <see cref="Apply"/>.</summary>
        public void Cue(Keyword keyword, Action<Cue> function)
        {
            ulong mirror = world.Live(id, this);
            Native.CueSpec spec = Rondel.Cue.Spec(world, keyword, function, waits: false);
            Check(Native.rondelMirrorCue(mirror, &spec));
        }

        public void Dispose()
        {
            if (id != 0 && !world.IsDisposed) Check(Native.rondelFreeMirror(id));
            id = 0;
        }
    }
}
