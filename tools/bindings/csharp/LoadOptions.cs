using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using static Rondel.Calls;
using static Rondel.FunctionDescription;

namespace Rondel
{
    public sealed unsafe class LoadOptions
    {
        private readonly List<Describer<Native.ComponentSpec>> components = new List<Describer<Native.ComponentSpec>>();
        private readonly List<Describer<Native.FunctionSpec>> functions = new List<Describer<Native.FunctionSpec>>();

        /// <summary>
        /// Files that the game has read itself, as from an archive, by their paths. If there are any, none comes from disk,
        /// and a load with no paths takes all that their folder would give.
        /// </summary>
        public IDictionary<string, byte[]> Files { get; } = new Dictionary<string, byte[]>();
        /// <summary>Makes warnings errors.</summary>
        public bool Strict { get; set; }

        internal bool HasCode => components.Count + functions.Count != 0;

        /// <summary>Gives the library a component of your own, which its files may then use.</summary>
        public LoadOptions Add<T>() where T : unmanaged, IComponent<T>
        {
            components.Add(Spec<T>.Describe().ToNative);
            return this;
        }

        /// <summary>
        /// Lets rules call a function. It takes and gives double, float, int, bool, string, Entity, or an array of double, string or Entity.
        /// <paramref name="pure"/> promises that it changes nothing, so that a modifier may call it.
        /// </summary>
        public LoadOptions AddFunction<TResult>(string name, Func<TResult> body, bool pure = false, string? doc = null) =>
            Function(name, pure, doc, body, all => body(), typeof(TResult));
        public LoadOptions AddFunction<T1, TResult>(string name, Func<T1, TResult> body, bool pure = false, string? doc = null) =>
            Function(name, pure, doc, body, all => body(Take<T1>(all[0])), typeof(TResult), typeof(T1));
        public LoadOptions AddFunction<T1, T2, TResult>(string name, Func<T1, T2, TResult> body, bool pure = false, string? doc = null) =>
            Function(name, pure, doc, body, all => body(Take<T1>(all[0]), Take<T2>(all[1])), typeof(TResult), typeof(T1), typeof(T2));
        public LoadOptions AddFunction<T1, T2, T3, TResult>(string name, Func<T1, T2, T3, TResult> body, bool pure = false, string? doc = null) =>
            Function(name, pure, doc, body, all => body(Take<T1>(all[0]), Take<T2>(all[1]), Take<T3>(all[2])), typeof(TResult), typeof(T1), typeof(T2), typeof(T3));
        public LoadOptions AddFunction<T1, T2, T3, T4, TResult>(string name, Func<T1, T2, T3, T4, TResult> body, bool pure = false, string? doc = null) =>
            Function(name, pure, doc, body, all => body(Take<T1>(all[0]), Take<T2>(all[1]), Take<T3>(all[2]), Take<T4>(all[3])),
                typeof(TResult), typeof(T1), typeof(T2), typeof(T3), typeof(T4));

        /// <summary>The same for one that gives nothing, and so is a statement.</summary>
        public LoadOptions AddFunction<T1>(string name, Action<T1> body, string? doc = null) =>
            Statement(name, doc, body, all => body(Take<T1>(all[0])), typeof(T1));
        public LoadOptions AddFunction<T1, T2>(string name, Action<T1, T2> body, string? doc = null) =>
            Statement(name, doc, body, all => body(Take<T1>(all[0]), Take<T2>(all[1])), typeof(T1), typeof(T2));
        public LoadOptions AddFunction<T1, T2, T3>(string name, Action<T1, T2, T3> body, string? doc = null) =>
            Statement(name, doc, body, all => body(Take<T1>(all[0]), Take<T2>(all[1]), Take<T3>(all[2])), typeof(T1), typeof(T2), typeof(T3));

        /// <summary>Without the components and the functions.</summary>
        internal Native.LoadOptions ToNative(ref Scratch scratch)
        {
            Native.File* files = scratch.Array<Native.File>(Files.Count);
            int count = 0;
            foreach (KeyValuePair<string, byte[]> file in Files)
            {
                var copy = (IntPtr)scratch.Array<byte>(file.Value.Length);
                if (file.Value.Length > 0) Marshal.Copy(file.Value, 0, copy, file.Value.Length);
                files[count++] = new Native.File { Path = scratch.Text(file.Key), Bytes = copy, Size = (nuint)file.Value.Length };
            }
            return new Native.LoadOptions { Files = files, FileCount = (nuint)count, Strict = Flag(Strict) };
        }

        /// <summary>With them. The load that gets the result frees their callbacks, in the end.</summary>
        internal Native.LoadOptions ToNativeWithCode(ref Scratch scratch)
        {
            Native.LoadOptions options = ToNative(ref scratch);
            var held = new List<IntPtr>();
            try
            {
                options.Components = ComponentDescription.ArrayOf(components, ref scratch, held);
                options.Functions = ComponentDescription.ArrayOf(functions, ref scratch, held);
            }
            catch
            {
                held.ForEach(Callbacks.Free);
                throw;
            }
            (options.ComponentCount, options.FunctionCount) = ((nuint)components.Count, (nuint)functions.Count);
            (options.Release, options.ReleaseContext) = (Callbacks.Release, Callbacks.HoldAll(held.ToArray()));
            return options;
        }

        private LoadOptions Function(string name, bool pure, string? doc, Delegate body, Func<Value[], object?> call, Type result, params Type[] parameters)
        {
            Required(body, nameof(body));
            functions.Add(new FunctionDescription(name, pure, doc, result, parameters, call).ToNative);
            return this;
        }

        private LoadOptions Statement(string name, string? doc, Delegate body, Action<Value[]> call, params Type[] parameters) =>
            Function(name, false, doc, body, all => { call(all); return null; }, typeof(void), parameters);
    }
}
