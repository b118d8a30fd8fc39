using System;
using System.Runtime.InteropServices;

namespace Rondel
{
    /// <summary>
    /// rondel.h, as it is. Every type is blittable, so a call needs no marshalling: a C bool is a byte, text is a
    /// pointer to UTF-8, and an id is its one number.
    /// </summary>
    internal static unsafe class Native
    {
        private const string Name = "rondel_c";
        private const CallingConvention C = CallingConvention.Cdecl;

        [StructLayout(LayoutKind.Explicit, Size = 16)]
        internal struct Value
        {
            [FieldOffset(0)] public ValueKind Kind;
            [FieldOffset(4)] public uint Count;
            [FieldOffset(8)] public byte Flag;
            [FieldOffset(8)] public double Number;
            [FieldOffset(8)] public IntPtr Pointer;
            [FieldOffset(8)] public Handle Entity;
        }

#pragma warning disable CS0649 // The library fills some of these.
        /// <summary>A RondelSetting or a RondelArgument.</summary>
        internal struct Entry { public ulong Id; public Value Value; }
        internal struct File { public IntPtr Path, Bytes; public nuint Size; }
        internal struct LoadOptions { public File* Files; public nuint FileCount; public byte Strict; }
        internal struct WorldOptions { public ulong Seed; public uint Capacity; public IntPtr OnError, Context; }
        internal struct SpawnOptions { public Handle Parent; public Entry* Settings; public nuint SettingCount; }
        internal struct Modifier { public Handle Holder; public IntPtr Component, Term; public double Amount; public byte Counts; }
        internal struct Event { public ulong Id, World; public Handle Self, Subject; }
        internal struct ListenerOptions { public int Priority; public Scope Of; public IntPtr As; public byte Always; public IntPtr Release; }
        internal struct Listener { public ulong Id; public Handle Entity; public ulong Keyword; }
        internal struct Replay { public byte Passed; public ulong Hash; public IntPtr Report; }
#pragma warning restore CS0649

        [DllImport(Name, CallingConvention = C)] internal static extern IntPtr rondelError();
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelLoadLibrary(IntPtr* paths, nuint pathCount, LoadOptions* options, ulong* library);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelFreeLibrary(ulong library);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelWarnings(ulong library, IntPtr* text);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelFindPrefab(ulong library, IntPtr name, ulong* prefab);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelFindComponent(ulong library, IntPtr name, ulong* component);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelFindKeyword(ulong library, IntPtr name, ulong* keyword);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelFindField(ulong library, IntPtr name, ulong* field);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelFindParameter(ulong library, IntPtr name, ulong* parameter);

        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelCreateWorld(ulong library, WorldOptions* options, ulong* world);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelFreeWorld(ulong world);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelUpdate(ulong world, double dt);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelAdvance(ulong world, double seconds);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelTime(ulong world, double* seconds);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelHash(ulong world, ulong* hash);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelWorldEntity(ulong world, Handle* entity);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelEntities(ulong world, Handle* entities, nuint capacity, nuint* count);

        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelSpawn(ulong world, ulong prefab, SpawnOptions* options, Handle* entity);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelDestroy(ulong world, Handle entity);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelDestroyAfter(ulong world, Handle entity, double seconds);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelTimeLeft(ulong world, Handle entity, double* seconds);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelIsAlive(ulong world, Handle entity);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelPrefabName(ulong world, Handle entity, IntPtr* name);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelHas(ulong world, Handle entity, ulong component, byte* has);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelAttach(ulong world, Handle entity, ulong component, Entry* settings, nuint count, double seconds);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelRemove(ulong world, Handle entity, ulong component);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelRead(ulong world, Handle entity, ulong field, Value* value);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelWrite(ulong world, Handle entity, ulong field, Value value);

        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelParent(ulong world, Handle entity, Handle* parent);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelSetParent(ulong world, Handle entity, Handle parent);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelChildren(ulong world, Handle entity, Handle* children, nuint capacity, nuint* count);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelChild(ulong world, Handle entity, IntPtr role, Handle* child);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelExplain(ulong world, Handle entity, ulong field, double* @base, Modifier* modifiers, nuint capacity, nuint* count);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelApply(ulong world, Handle target, ulong prefab, Handle source, Handle* effect);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelEffects(ulong world, Handle entity, IntPtr tag, Handle* effects, nuint capacity, nuint* count);

        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelDispatch(ulong world, Handle entity, ulong keyword, Entry* arguments, nuint count, IntPtr* stoppedBy);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelQueue(ulong world, Handle entity, ulong keyword, Entry* arguments, nuint count);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelEventRead(Event running, ulong parameter, Value* value);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelEventWrite(Event running, ulong parameter, Value value);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelStopEvent(Event running);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelListen(ulong world, Handle entity, ulong keyword, IntPtr callback, IntPtr context, ListenerOptions* options, Listener* listener);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelUnlisten(ulong world, Listener listener);

        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelPreview(ulong world, IntPtr body, IntPtr context);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelOdds(ulong world, IntPtr body, IntPtr context, Chance* chances, nuint capacity, nuint* count);

        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelSave(ulong world, Value names, IntPtr* text);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelLoad(ulong world, IntPtr text, byte rebase, Value* names);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelTakeSnapshot(ulong world, ulong* snapshot);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelRestore(ulong world, ulong snapshot);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelFreeSnapshot(ulong snapshot);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelStartTrace(ulong world, byte explain);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelEndTrace(ulong world, IntPtr* text);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelStartRecording(ulong world);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelEndRecording(ulong world, IntPtr* json, IntPtr* cut);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelReplay(IntPtr path, LoadOptions* options, Replay* replay);
    }
}
