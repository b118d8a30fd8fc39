using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using static Rondel.Calls;

namespace Rondel
{
    public sealed class LoadOptions
    {
        /// <summary>
        /// Files that the game has read itself, as from an archive, by their paths. If there are any, none comes from disk.
        /// </summary>
        public IDictionary<string, byte[]> Files { get; } = new Dictionary<string, byte[]>();
        /// <summary>Makes warnings errors.</summary>
        public bool Strict { get; set; }

        internal unsafe Native.LoadOptions ToNative(ref Scratch scratch)
        {
            Native.File* files = scratch.Array<Native.File>(Files.Count);
            int count = 0;
            foreach ((string path, byte[] bytes) in Files)
            {
                var copy = (IntPtr)scratch.Array<byte>(bytes.Length);
                if (bytes.Length > 0) Marshal.Copy(bytes, 0, copy, bytes.Length);
                files[count++] = new Native.File { Path = scratch.Text(path), Bytes = copy, Size = (nuint)bytes.Length };
            }
            return new Native.LoadOptions { Files = files, FileCount = (nuint)count, Strict = Flag(Strict) };
        }
    }

    /// <summary>
    /// The standard components, and all that some files define. Find each name once: what it gives serves all the
    /// library's worlds, on any thread, and goes on doing so after the library is disposed of.
    /// </summary>
    public sealed unsafe class Library : IDisposable
    {
        private Library(ulong id) => Id = id;

        private delegate byte Finder(ulong library, IntPtr name, ulong* id);

        /// <summary>Empty if the load had none.</summary>
        public string Warnings
        {
            get
            {
                IntPtr text;
                Check(Native.rondelWarnings(LiveId, &text));
                return Text(text);
            }
        }

        internal ulong LiveId => Id != 0 ? Id : throw new ObjectDisposedException(nameof(Library));

        private ulong Id { get; set; }

        /// <summary>Loads files and folders. The exception lists every mistake, with its line.</summary>
        public static Library Load(params string[] paths) => Load(new LoadOptions(), paths);

        public static Library Load(LoadOptions options, params string[] paths)
        {
            var scratch = new Scratch();
            try
            {
                IntPtr* all = scratch.Array<IntPtr>(paths.Length);
                for (int index = 0; index < paths.Length; index++) all[index] = scratch.Text(paths[index]);
                Native.LoadOptions how = options.ToNative(ref scratch);
                ulong id;
                Check(Native.rondelLoadLibrary(all, (nuint)paths.Length, &how, &id));
                return new Library(id);
            }
            finally { scratch.Free(); }
        }

        public Prefab Prefab(string name) => new Prefab(Find(Native.rondelFindPrefab, name));
        public Component Component(string name) => new Component(Find(Native.rondelFindComponent, name));
        public Keyword Keyword(string name) => new Keyword(Find(Native.rondelFindKeyword, name));
        /// <summary>Takes a name such as "Life.health".</summary>
        public Field Field(string name) => new Field(Find(Native.rondelFindField, name));
        /// <summary>Takes a name such as "damaged.amount".</summary>
        public Parameter Parameter(string name) => new Parameter(Find(Native.rondelFindParameter, name));

        public void Dispose()
        {
            if (Id != 0) Check(Native.rondelFreeLibrary(Id));
            Id = 0;
        }

        private ulong Find(Finder finder, string name)
        {
            using var text = new NativeText(name);
            ulong id;
            Check(finder(LiveId, text.Pointer, &id));
            return id;
        }
    }
}
