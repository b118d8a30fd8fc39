namespace Rondel
{
    /// <summary>What came of running a scenario file.</summary>
    public sealed class Replay
    {
        private Replay(Native.Replay result) => (Passed, Hash, Report) = (result.Passed != 0, result.Hash, Calls.Text(result.Report));

        public bool Passed { get; }
        /// <summary>Of the world at the end.</summary>
        public ulong Hash { get; }
        /// <summary>Each failure with its trace, or a line that says that it passed.</summary>
        public string Report { get; }

        /// <summary>Runs it in a world of its own, as <c>rondel run</c> does. It throws only if the file cannot be loaded.</summary>
        public static Replay Run(string path, LoadOptions? options = null) => options is { HasCode: true }
            ? throw new System.ArgumentException("To replay with components or functions of your own, load a library with them, and call its Replay.", nameof(options))
            : RunWith(0, path, options);

        /// <summary>With 0, it has no library's code.</summary>
        internal static unsafe Replay RunWith(ulong library, string path, LoadOptions? options)
        {
            var scratch = new Scratch();
            try
            {
                Native.LoadOptions how = options?.ToNative(ref scratch) ?? default;
                Native.Replay result;
                Calls.Check(library != 0 ? Native.rondelReplayWith(library, scratch.Text(path), &how, &result) : Native.rondelReplay(scratch.Text(path), &how, &result));
                return new Replay(result);
            }
            finally { scratch.Free(); }
        }
    }
}
