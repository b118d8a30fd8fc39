using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Rondel
{
    /// <summary>What every call of the library does with its results.</summary>
    internal static unsafe class Calls
    {
        private const int LongestRecentText = 64;

        /// <summary>Short texts that this thread has had, by their hashes, so that reading one again makes no garbage.</summary>
        [ThreadStatic] private static string?[]? recentTexts;

        internal delegate byte ListCall<T>(T* items, nuint capacity, nuint* count) where T : unmanaged;

        /// <summary>If the call failed, throws what a callback threw, or else the library's error.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal static void Check(byte succeeded)
        {
            if (succeeded == 0) Fail();
        }

        internal static string Text(IntPtr text)
        {
            var bytes = (byte*)text;
            if (bytes == null) return "";
            int size = 0, hash = 0;
            for (; bytes[size] != 0; size++) hash = unchecked(31 * hash + bytes[size]);
            if (size > LongestRecentText) return Encoding.UTF8.GetString(bytes, size);
            char* letters = stackalloc char[LongestRecentText];
            var decoded = new ReadOnlySpan<char>(letters, Encoding.UTF8.GetChars(bytes, size, letters, LongestRecentText));
            string?[] recent = recentTexts ??= new string?[1024];
            // Each has two places, so that two which are read in turn do not push each other out.
            int place = hash & (recent.Length - 2);
            for (int way = place; way < place + 2; way++)
            {
                if (recent[way] is string known && decoded.SequenceEqual(known.AsSpan())) return known;
            }
            recent[place + 1] = recent[place];
            return recent[place] = decoded.ToString();
        }

        internal static byte Flag(bool flag) => flag ? (byte)1 : (byte)0;

        internal static byte[] Bytes(Native.Bytes given) => new ReadOnlySpan<byte>(given.First, (int)given.Size).ToArray();

        internal static T Required<T>(T? argument, string name) where T : class => argument ?? throw new ArgumentNullException(name);

        /// <summary>Makes a call that gives a list, and makes it again if the list was longer than guessed.</summary>
        internal static T[] List<T>(int guess, ListCall<T> call) where T : unmanaged
        {
            var items = new T[guess];
            nuint count;
            fixed (T* first = items) Check(call(first, (nuint)guess, &count));
            if ((int)count > guess) return List((int)count, call);
            Array.Resize(ref items, (int)count);
            return items;
        }

        internal static Diagnostic[] Diagnostics(ListCall<Native.Diagnostic> call) => Array.ConvertAll(List(16, call), one => new Diagnostic(one));

        private static void Fail()
        {
            string message = Text(Native.rondelError());
            Callbacks.ThrowAnyKept(message);
            // The name of the C function would mean nothing here, and the stack trace says more.
            int end = message.IndexOf(": ", StringComparison.Ordinal);
            if (end > 0 && message.StartsWith("rondel", StringComparison.Ordinal) && message.LastIndexOf('.', end) < 0) message = message.Substring(end + 2);
            throw new RondelException(message, Array.FindAll(Diagnostics(Native.rondelErrorDiagnostics), one => one.File.Length != 0));
        }
    }

    /// <summary>Native memory for the arguments of one call. It allocates nothing until it is used, and makes no garbage.</summary>
    internal unsafe struct Scratch
    {
        /// <summary>Each block starts with the address of the one before it, and then keeps its alignment.</summary>
        private const int Header = 16;

        private IntPtr last;

        internal IntPtr Text(string? text)
        {
            if (text == null) return IntPtr.Zero;
            if (text.Contains('\0')) throw new ArgumentException("Rondel's text cannot hold a NUL character.");
            int room = Encoding.UTF8.GetByteCount(text);
            byte* bytes = Array<byte>(room + 1);
            fixed (char* letters = text) bytes[Encoding.UTF8.GetBytes(letters, text.Length, bytes, room)] = 0;
            return (IntPtr)bytes;
        }

        internal T* Array<T>(int count) where T : unmanaged
        {
            if (count == 0) return null;
            IntPtr block = Marshal.AllocHGlobal(checked(Header + count * sizeof(T)));
            *(IntPtr*)block = last;
            last = block;
            return (T*)(block + Header);
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal readonly void Free()
        {
            if (last != IntPtr.Zero) FreeFrom(last);
        }

        private static void FreeFrom(IntPtr block)
        {
            while (block != IntPtr.Zero)
            {
                IntPtr earlier = *(IntPtr*)block;
                Marshal.FreeHGlobal(block);
                block = earlier;
            }
        }
    }

    /// <summary>One text argument: <c>using var name = new NativeText(text)</c>.</summary>
    internal ref struct NativeText
    {
        private Scratch scratch;

        internal NativeText(string? text)
        {
            scratch = default;
            Pointer = scratch.Text(text);
        }

        internal IntPtr Pointer { get; }

        public readonly void Dispose() => scratch.Free();
    }
}
