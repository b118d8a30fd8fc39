using System;
using System.Collections.Generic;

namespace Rondel
{
    /// <summary>What one world has looked up by name. A component is described before there is a library to ask.</summary>
    internal sealed class NameCache
    {
        private readonly World world;
        private readonly Dictionary<string, Field> fields = new Dictionary<string, Field>();
        private readonly Dictionary<string, Component> components = new Dictionary<string, Component>();
        private readonly Dictionary<string, Prefab> prefabs = new Dictionary<string, Prefab>();
        private readonly Dictionary<string, Keyword> keywords = new Dictionary<string, Keyword>();
        private readonly Dictionary<string, Parameter> wholeParameters = new Dictionary<string, Parameter>();
        private readonly Dictionary<string, ParameterCache> parameters = new Dictionary<string, ParameterCache>();

        internal NameCache(World world) => this.world = world;

        internal Field Field(string name) => Cached(fields, name, (library, own) => library.Field(own));
        internal Component Component(string name) => Cached(components, name, (library, own) => library.Component(own));
        internal Prefab Prefab(string name) => Cached(prefabs, name, (library, own) => library.Prefab(own));
        internal Keyword Keyword(string name) => Cached(keywords, name, (library, own) => library.Keyword(own));
        internal Parameter Parameter(string name) => Cached(wholeParameters, name, (library, own) => library.Parameter(own));

        internal ParameterCache ParametersOf(string keyword) =>
            parameters.TryGetValue(keyword, out ParameterCache? known) ? known : parameters[keyword] = new ParameterCache(world, keyword);

        private T Cached<T>(Dictionary<string, T> found, string name, Func<Library, string, T> find)
        {
            if (found.TryGetValue(name, out T known)) return known;
            using Library library = world.OpenLibrary();
            return found[name] = find(library, name);
        }
    }

    /// <summary>The parameters of one keyword that have been asked for by name, in one world.</summary>
    internal sealed class ParameterCache
    {
        private readonly string keyword;
        private string[] names = Array.Empty<string>();
        private ulong[] ids = Array.Empty<ulong>();

        internal ParameterCache(World world, string keyword) => (World, this.keyword) = (world, keyword);

        internal World World { get; }

        internal ulong IdOf(string name)
        {
            for (int index = 0; index < names.Length; index++)
            {
                if (names[index] == name) return ids[index];
            }
            ulong id = World.Parameter($"{keyword}.{name}").Id;
            Array.Resize(ref names, names.Length + 1);
            Array.Resize(ref ids, names.Length);
            names[^1] = name;
            return ids[^1] = id;
        }
    }
}
