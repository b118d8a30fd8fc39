using System;
using System.Collections.Generic;
using static Rondel.Calls;

namespace Rondel
{
    /// <summary>Plays one frame, with each player's input, in a list that the next frame uses again. It must keep all its state in the world.</summary>
    public delegate void Step<TInput>(World world, IReadOnlyList<TInput> inputs);

    /// <summary>
    /// A match that guesses the inputs that have not come, and plays a frame again if that was wrong. Inputs are compared as
    /// bytes, so make each from <c>default</c>. It goes with its world, if it is not disposed of before.
    /// </summary>
    public sealed unsafe class Rollback<TInput> : IDisposable where TInput : unmanaged
    {
        private readonly World world;
        private ulong id;

        /// <summary>
        /// Up to <paramref name="window"/> frames are played on guesses, and the last <paramref name="history"/> confirmed ones are
        /// kept. <paramref name="selfCheck"/> plays each twice, and throws with the first field that differs.
        /// </summary>
        public Rollback(World world, Step<TInput> step, int players = 2, int window = 8, int history = 32, bool selfCheck = false)
        {
            Required(step, nameof(step));
            if (players < 1 || history < 1) throw new ArgumentOutOfRangeException(players < 1 ? nameof(players) : nameof(history));
            ulong made, of = (this.world = world).LiveId;
            var inputs = new TInput[players];
            void Play(void* _, void* given)
            {
                for (int player = 0; player < players; player++) inputs[player] = ((TInput*)given)[player];
                step(world, inputs);
            }
            var options = new Native.MatchOptions
            {
                Step = Callbacks.WithTwo,
                Context = Callbacks.Hold(Play),
                Release = Callbacks.Release,
                InputSize = (nuint)sizeof(TInput),
                Players = players,
                Window = window,
                History = history,
                Waits = Flag(window == 0),
                SelfCheck = Flag(selfCheck),
            };
            Check(Native.rondelCreateMatch(of, &options, &made));
            id = made;
        }

        /// <summary>How many frames it has played.</summary>
        public int Frame => Progress().Frame;
        /// <summary>How many of them with every input known.</summary>
        public int Confirmed => Progress().Confirmed;

        private ulong LiveId => world.Live(id, this);

        /// <summary>In any order, and again. A missing input is guessed to be that player's last before it, or the default.</summary>
        public void Give(int player, int frame, TInput input) => Check(Native.rondelGiveInput(LiveId, player, frame, &input, (nuint)sizeof(TInput)));

        /// <summary>Goes back to the first frame that was guessed wrongly, and plays on to where it was.</summary>
        public void CatchUp() => Check(Native.rondelCatchUp(LiveId));

        /// <summary>Catches up, and plays the next frame. It returns false, and does not play it, if too many would then be unconfirmed.</summary>
        public bool Advance()
        {
            byte played;
            Check(Native.rondelAdvanceMatch(LiveId, &played));
            return played != 0;
        }

        /// <summary>Of the world after a recent confirmed frame.</summary>
        public ulong Hash(int frame)
        {
            ulong hash;
            Check(Native.rondelFrameHash(LiveId, frame, &hash));
            return hash;
        }

        /// <summary>The world after a recent confirmed frame.</summary>
        public void SaveTo(int frame, Snapshot snapshot)
        {
            fixed (ulong* into = &snapshot.Id) Check(Native.rondelFrameSnapshot(LiveId, frame, into));
        }

        /// <summary>
        /// Calls the function once for each such event, and again with <see cref="Rondel.Cue.Cancelled"/> if that did not happen after
        /// all. With <paramref name="waits"/>, it tells of one only once its frame is confirmed.
        /// </summary>
        public void Cue(Keyword keyword, Action<Cue> function, bool waits = false)
        {
            ulong match = LiveId;
            Native.CueSpec spec = Rondel.Cue.Spec(world, keyword, function, waits);
            Check(Native.rondelMatchCue(match, &spec));
        }

        public void Dispose()
        {
            if (id != 0 && !world.IsDisposed) Check(Native.rondelFreeMatch(id));
            id = 0;
        }

        private Native.Progress Progress()
        {
            Native.Progress progress;
            Check(Native.rondelProgress(LiveId, &progress));
            return progress;
        }
    }
}
