using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;

namespace Rondel
{
    /// <summary>Bad data or misuse. The message names the cause, and the world stays usable.</summary>
    public sealed class RondelException : Exception
    {
        public RondelException(string message) : base(message) { }
    }

    /// <summary>What every call of the library does with its results.</summary>
    internal static unsafe class Calls
    {
        internal delegate byte ListCall<T>(T* items, nuint capacity, nuint* count) where T : unmanaged;

        /// <summary>If the call failed, throws what a callback threw, or else the library's error.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal static void Check(byte succeeded)
        {
            if (succeeded == 0) Fail();
        }

        internal static string Text(IntPtr text) => Marshal.PtrToStringUTF8(text) ?? "";

        internal static byte Flag(bool flag) => flag ? (byte)1 : (byte)0;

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

        private static void Fail()
        {
            Callbacks.ThrowAnyKept();
            // The name of the C function would mean nothing here, and the stack trace says more.
            throw new RondelException(Regex.Replace(Text(Native.rondelError()), "^rondel[A-Z][A-Za-z]*: ", ""));
        }
    }

    /// <summary>Native memory for the arguments of one call. It allocates nothing until it is used.</summary>
    internal unsafe struct Scratch
    {
        private List<IntPtr>? blocks;

        internal IntPtr Text(string? text)
        {
            if (text == null) return IntPtr.Zero;
            if (text.Contains('\0')) throw new ArgumentException("Rondel's text cannot hold a NUL character.");
            return Keep(Marshal.StringToCoTaskMemUTF8(text));
        }

        internal T* Array<T>(int count) where T : unmanaged =>
            count == 0 ? null : (T*)Keep(Marshal.AllocCoTaskMem(checked(count * sizeof(T))));

        internal readonly void Free() => blocks?.ForEach(Marshal.FreeCoTaskMem);

        private IntPtr Keep(IntPtr block)
        {
            (blocks ??= new List<IntPtr>()).Add(block);
            return block;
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
