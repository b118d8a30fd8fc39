using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Rondel
{
    /// <summary>One of the game's delegates, behind whatever the library calls it with: up to two pointers.</summary>
    internal abstract unsafe class Callback
    {
        internal abstract void Call(void* first, void* second);
    }

    /// <summary>
    /// The only functions that the library calls. They are static, as code that is compiled ahead of time needs, and
    /// find their <see cref="Callback"/> through a GCHandle. An exception waits here while the library unwinds.
    /// </summary>
    internal static unsafe class Callbacks
    {
        internal delegate void Body(void* first, void* second);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] private delegate IntPtr OnePointer(void* first, IntPtr context);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] private delegate IntPtr TwoPointers(void* first, void* second, IntPtr context);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] private delegate IntPtr PreviewFunction(ulong world, IntPtr context);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] private delegate IntPtr OddsFunction(ulong world, IntPtr context, double* result);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] private delegate void ReleaseFunction(IntPtr context);

        // These fields keep the delegates alive. A GCHandle would keep the whole assembly from being unloaded.
        private static readonly OnePointer WithOneDelegate = CallWithOne;
        private static readonly TwoPointers WithTwoDelegate = CallWithTwo;
        private static readonly PreviewFunction PreviewDelegate = CallPreview;
        private static readonly OddsFunction OddsDelegate = CallOdds;
        private static readonly ReleaseFunction ReleaseDelegate = Free;

        internal static readonly IntPtr WithOne = Marshal.GetFunctionPointerForDelegate(WithOneDelegate);
        internal static readonly IntPtr WithTwo = Marshal.GetFunctionPointerForDelegate(WithTwoDelegate);
        internal static readonly IntPtr Preview = Marshal.GetFunctionPointerForDelegate(PreviewDelegate);
        internal static readonly IntPtr Odds = Marshal.GetFunctionPointerForDelegate(OddsDelegate);
        internal static readonly IntPtr Release = Marshal.GetFunctionPointerForDelegate(ReleaseDelegate);

        private const string FailureText = "a C# callback threw an exception";
        private static readonly IntPtr Failure = Marshal.StringToCoTaskMemUTF8(FailureText);

        /// <summary>The first that a callback has thrown in the innermost call of the library.</summary>
        [ThreadStatic] private static ExceptionDispatchInfo? kept;

        /// <summary>Keeps it from being collected, until <see cref="Free"/>.</summary>
        internal static IntPtr Hold(Callback callback) => GCHandle.ToIntPtr(GCHandle.Alloc(callback));
        internal static IntPtr Hold(Body body) => Hold(new BodyCallback(body));
        /// <summary>One context for many, whose release frees them all.</summary>
        internal static IntPtr HoldAll(IntPtr[] contexts) => GCHandle.ToIntPtr(GCHandle.Alloc(contexts));

        [MonoPInvokeCallback(typeof(ReleaseFunction))]
        internal static void Free(IntPtr context)
        {
            GCHandle handle = GCHandle.FromIntPtr(context);
            if (handle.Target is IntPtr[] all) Array.ForEach(all, Free);
            handle.Free();
        }

        /// <summary>For a call that has failed with this message, which may be that of an earlier error than any callback's.</summary>
        internal static void ThrowAnyKept(string message)
        {
            ExceptionDispatchInfo? exception = kept;
            kept = null;
            if (message.Contains(FailureText)) exception?.Throw();
        }

        [MonoPInvokeCallback(typeof(TwoPointers))]
        private static IntPtr CallWithTwo(void* first, void* second, IntPtr context)
        {
            ExceptionDispatchInfo? earlier = kept;
            if (earlier != null) kept = null;
            try { ((Callback)GCHandle.FromIntPtr(context).Target).Call(first, second); }
            catch (Exception exception)
            {
                kept = earlier ?? ExceptionDispatchInfo.Capture(exception);
                return Failure;
            }
            if (earlier != null) kept = earlier;
            return IntPtr.Zero;
        }

        [MonoPInvokeCallback(typeof(OnePointer))]
        private static IntPtr CallWithOne(void* first, IntPtr context) => CallWithTwo(first, null, context);

        [MonoPInvokeCallback(typeof(PreviewFunction))]
        private static IntPtr CallPreview(ulong world, IntPtr context) => CallWithTwo(null, null, context);

        [MonoPInvokeCallback(typeof(OddsFunction))]
        private static IntPtr CallOdds(ulong world, IntPtr context, double* result) => CallWithTwo(result, null, context);

        private sealed class BodyCallback : Callback
        {
            private readonly Body body;

            internal BodyCallback(Body body) => this.body = body;

            internal override void Call(void* first, void* second) => body(first, second);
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
