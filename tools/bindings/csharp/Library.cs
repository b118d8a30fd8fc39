using System;
using System.Collections.Generic;
using static Rondel.Calls;

namespace Rondel
{
    /// <summary>
    /// The standard components, your own, and all that some files define. Find each name once: what it gives serves all the
    /// library's worlds, on any thread, and goes on doing so after a reload, and after the library is disposed of.
    /// </summary>
    public sealed unsafe class Library : IDisposable
    {
        private readonly LoadOptions options;

        internal Library(ulong id, LoadOptions options) => (Id, this.options) = (id, options);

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

        /// <summary>The same, each with its file and line.</summary>
        public IReadOnlyList<Diagnostic> Diagnostics => Calls.Diagnostics((items, capacity, count) => Native.rondelWarningDiagnostics(LiveId, items, capacity, count));

        /// <summary>A digest of Rondel's release and of all that it declares. Those who play together need equal ones.</summary>
        public ulong Fingerprint
        {
            get
            {
                ulong digest;
                Check(Native.rondelFingerprint(LiveId, &digest));
                return digest;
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
                Native.LoadOptions how = options.ToNativeWithCode(ref scratch);
                ulong id;
                Check(Native.rondelLoadLibrary(all, (nuint)paths.Length, &how, &id));
                return new Library(id, options);
            }
            finally { scratch.Free(); }
        }

        /// <summary>Whether a file on disk has been saved, added or deleted since the last load or reload. Ask a few times a second.</summary>
        public bool FilesChanged()
        {
            byte changed;
            Check(Native.rondelFilesChanged(LiveId, &changed));
            return changed != 0;
        }

        /// <summary>
        /// Loads the same paths again, with the <see cref="LoadOptions.Files"/> as they are now. It changes nothing if it throws.
        /// New worlds get the result, and others with <see cref="World.Refresh"/>.
        /// </summary>
        public void Reload()
        {
            var scratch = new Scratch();
            try
            {
                Native.LoadOptions how = options.ToNative(ref scratch);
                Check(Native.rondelReload(LiveId, &how));
            }
            finally { scratch.Free(); }
        }

        /// <summary>As <see cref="Rondel.Replay.Run"/>, with this library's components and functions.</summary>
        public Replay Replay(string path) => Rondel.Replay.RunWith(LiveId, path, options);

        public Prefab Prefab(string name) => new Prefab(Find(Native.rondelFindPrefab, name), name);
        public Component Component(string name) => new Component(Find(Native.rondelFindComponent, name), name);
        public Keyword Keyword(string name) => new Keyword(Find(Native.rondelFindKeyword, name), name);
        /// <summary>Takes a name such as "Life.health", or a path such as "Resistance.factors.ice".</summary>
        public Field Field(string name) => new Field(Find(Native.rondelFindField, name), name);
        /// <summary>Takes a name such as "damaged.amount".</summary>
        public Parameter Parameter(string name) => new Parameter(Find(Native.rondelFindParameter, name), name);

        /// <summary>Those that can be spawned, in the order of their definitions.</summary>
        public IReadOnlyList<Prefab> Prefabs() =>
            Named((ids, capacity, count) => Native.rondelPrefabs(LiveId, ids, capacity, count), (id, name) => new Prefab(id, name));
        public IReadOnlyList<Component> Components() => ComponentsIn((ids, capacity, count) => Native.rondelComponents(LiveId, ids, capacity, count));
        public IReadOnlyList<Keyword> Keywords() =>
            Named((ids, capacity, count) => Native.rondelKeywords(LiveId, ids, capacity, count), (id, name) => new Keyword(id, name));
        public IReadOnlyList<Field> Fields(Component component) =>
            Named((ids, capacity, count) => Native.rondelFields(LiveId, component.Id, ids, capacity, count), (id, name) => new Field(id, name));
        public IReadOnlyList<Parameter> Parameters(Keyword keyword) =>
            Named((ids, capacity, count) => Native.rondelParameters(LiveId, keyword.Id, ids, capacity, count), (id, name) => new Parameter(id, name));

        public string Doc(Prefab prefab) => Text(Info(prefab.Id).Doc);
        public string Doc(Component component) => Text(Info(component.Id).Doc);
        public string Doc(Keyword keyword) => Text(Info(keyword.Id).Doc);
        public Declaration Declaration(Field field) => new Declaration(Info(field.Id));
        public Declaration Declaration(Parameter parameter) => new Declaration(Info(parameter.Id));

        public void Dispose()
        {
            if (Id != 0) Check(Native.rondelFreeLibrary(Id));
            Id = 0;
        }

        internal Component[] ComponentsIn(ListCall<ulong> call) => Named(call, (id, name) => new Component(id, name));

        private T[] Named<T>(ListCall<ulong> call, Func<ulong, string, T> make) => Array.ConvertAll(List(64, call), id => make(id, Text(Info(id).Name)));

        private Native.Info Info(ulong id)
        {
            Native.Info info;
            Check(Native.rondelInfo(LiveId, id, &info));
            return info;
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
