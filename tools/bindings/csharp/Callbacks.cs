using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Rondel
{
    /// <summary>
    /// The only functions that the library calls. They are static, as code that is compiled ahead of time needs, and
    /// find the game's delegate through a GCHandle. An exception waits here while the library unwinds.
    /// </summary>
    internal static unsafe class Callbacks
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] private delegate IntPtr ListenerFunction(Native.Event running, IntPtr context);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] private delegate IntPtr PreviewFunction(ulong world, IntPtr context);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] private delegate IntPtr OddsFunction(ulong world, IntPtr context, double* result);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] private delegate IntPtr ErrorFunction(IntPtr message, IntPtr context);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] private delegate void ReleaseFunction(IntPtr context);

        // Each takes a context of the type that its function casts to.
        internal static readonly IntPtr Listener = PointerTo<ListenerFunction>(CallListener);
        internal static readonly IntPtr Preview = PointerTo<PreviewFunction>(CallPreview);
        internal static readonly IntPtr Odds = PointerTo<OddsFunction>(CallOdds);
        internal static readonly IntPtr Error = PointerTo<ErrorFunction>(CallError);
        internal static readonly IntPtr Release = PointerTo<ReleaseFunction>(Free);

        private static readonly IntPtr Failure = Marshal.StringToCoTaskMemUTF8("a C# callback threw an exception");

        [ThreadStatic] private static ExceptionDispatchInfo? kept;

        /// <summary>Keeps a delegate from being collected, until <see cref="Free"/>.</summary>
        internal static IntPtr Hold(Delegate callback) =>
            GCHandle.ToIntPtr(GCHandle.Alloc(callback ?? throw new ArgumentNullException(nameof(callback))));

        [MonoPInvokeCallback(typeof(ReleaseFunction))]
        internal static void Free(IntPtr context) => GCHandle.FromIntPtr(context).Free();

        internal static void ThrowAnyKept()
        {
            ExceptionDispatchInfo? exception = kept;
            kept = null;
            exception?.Throw();
        }

        private static IntPtr PointerTo<T>(T function) where T : Delegate
        {
            Hold(function);
            return Marshal.GetFunctionPointerForDelegate(function);
        }

        private static T Held<T>(IntPtr context) => (T)GCHandle.FromIntPtr(context).Target;

        private static IntPtr Keep(Exception exception)
        {
            kept = ExceptionDispatchInfo.Capture(exception);
            return Failure;
        }

        [MonoPInvokeCallback(typeof(ListenerFunction))]
        private static IntPtr CallListener(Native.Event running, IntPtr context)
        {
            try { Held<Action<Native.Event>>(context)(running); }
            catch (Exception exception) { return Keep(exception); }
            return IntPtr.Zero;
        }

        [MonoPInvokeCallback(typeof(PreviewFunction))]
        private static IntPtr CallPreview(ulong world, IntPtr context)
        {
            try { Held<Action>(context)(); }
            catch (Exception exception) { return Keep(exception); }
            return IntPtr.Zero;
        }

        [MonoPInvokeCallback(typeof(OddsFunction))]
        private static IntPtr CallOdds(ulong world, IntPtr context, double* result)
        {
            try { *result = Held<Func<double>>(context)(); }
            catch (Exception exception) { return Keep(exception); }
            return IntPtr.Zero;
        }

        [MonoPInvokeCallback(typeof(ErrorFunction))]
        private static IntPtr CallError(IntPtr message, IntPtr context)
        {
            try { Held<Action<string>>(context)(Calls.Text(message)); }
            catch (Exception exception) { return Keep(exception); }
            return IntPtr.Zero;
        }
    }

    /// <summary>Has Mono and IL2CPP compile a way in from native code. They know it by its name alone.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }
}
